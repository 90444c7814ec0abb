//! The page that shows both pictures of each captured frame, and their difference.

use std::path::PathBuf;

use crate::run::{DIFFERENCE, picture_name};
use crate::{ComparedFrame, Error, Judgement, Run, Side};

const STYLE: &str = "body { font: 16px system-ui, sans-serif; margin: 2rem auto; max-width: 90rem; padding: 0 1rem }
table { border-collapse: collapse; table-layout: fixed; width: 100% } td, th { padding: .3rem; text-align: left }
th:first-child { width: 8rem } img { display: block; width: 100% }";

fn escape(text: impl ToString) -> String {
    text.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn row(&ComparedFrame { frame, differing }: &ComparedFrame) -> String {
    let cell = |subfolder: String| {
        let file = picture_name(&subfolder, frame);
        format!("<td><a href=\"{file}\"><img src=\"{file}\" alt=\"Frame {frame}, {subfolder}\"></a></td>")
    };
    let pictures = Side::ALL.map(|side| cell(side.to_string())).concat();
    let (note, difference) = match differing {
        Some(pixels) => (format!("{pixels} pixels differ"), cell(DIFFERENCE.to_owned())),
        None => ("not compared".to_owned(), "<td></td>".to_owned()),
    };
    format!("<tr><th scope=\"row\">Frame {frame}<br><small>{note}</small></th>{pictures}{difference}</tr>\n")
}

/// Writes `index.html`, and gives its path.
pub fn write_report(run: &Run, judgement: &Judgement) -> Result<PathBuf, Error> {
    let verdict = if judgement.failures.is_empty() { "passed" } else { "failed" };
    let frames = run.frames;
    let [width, height] = run.size;
    let device = escape(judgement.device.as_deref().unwrap_or("no device"));
    let translator = escape(&run.translator);
    let failures: String = judgement.failures.iter().map(|failure| format!("<li>{}</li>", escape(failure))).collect();
    let rows: String = judgement.frames.iter().map(row).collect();
    let page = format!(
        "<!doctype html>
<html lang=\"en\">
<meta charset=\"utf-8\">
<meta name=\"viewport\" content=\"width=device-width\">
<meta name=\"color-scheme\" content=\"light dark\">
<title>The cube {verdict}</title>
<style>{STYLE}</style>
<h1>The cube {verdict}</h1>
<p>{frames} frames at {width}×{height} on {device}, translated by airlift {translator}.</p>
<ul>{failures}</ul>
<table>
<tr><th></th><th>Translated AIR</th><th>Reference GLSL</th><th>Difference, in white</th></tr>
{rows}</table>
</html>
"
    );
    let path = run.report();
    airdiff_case::write_whole(&path, page.as_bytes())?;
    Ok(path)
}
