//! `--print-after`.

use std::io::{self, BufWriter, Write};

use airlift::inspect::{Output, Trace};
use rspirv::binary::Disassemble;

use crate::arguments::{Arguments, PrintAfter};
use crate::error::{Error, Result};
use crate::input;
use crate::translate::Translator;

/// It prints what there is even of a translation that fails, which is often why somebody asks.
pub fn run(arguments: &Arguments, passes: PrintAfter) -> Result<()> {
    let library = input::open(arguments.input())?;
    let function = input::select_one(&library, arguments)?;
    let mut trace = Trace::default();
    let outcome = Translator::new(arguments)?.trace(function, &mut trace);

    let mut out = BufWriter::new(io::stdout().lock());
    print(&mut out, &trace, passes).map_err(Error::Print)?;
    out.flush().map_err(Error::Print)?;

    match passes {
        // Whoever asks for one pass has what they asked for, whatever becomes of the later ones.
        PrintAfter::Pass(pass) if trace.after(pass).is_some() => Ok(()),
        PrintAfter::Pass(_) | PrintAfter::All => {
            outcome.map_err(|refusal| input::refused(arguments, function, refusal))?;
            Ok(())
        }
    }
}

fn print(out: &mut impl Write, trace: &Trace, passes: PrintAfter) -> io::Result<()> {
    match passes {
        PrintAfter::Pass(pass) => {
            if let Some(output) = trace.after(pass) {
                writeln!(out, "; after {pass}\n{}", text(output)?)?;
            }
        }
        PrintAfter::All => {
            for step in trace.steps() {
                match &step.output {
                    Some(output) => writeln!(out, "; after {}\n{}\n", step.pass, text(output)?)?,
                    None => writeln!(out, "; after {}: no change\n", step.pass)?,
                }
            }
        }
    }
    Ok(())
}

fn text(output: &Output) -> io::Result<String> {
    let text = match output {
        Output::Air(module) => module.to_string(),
        Output::Pointers(prediction) => prediction.to_string(),
        Output::Low(program) => program.to_string(),
        Output::Spirv(words) => {
            rspirv::dr::load_words(words).map_err(|error| io::Error::other(error.to_string()))?.disassemble()
        }
    };
    Ok(text.trim_end().to_owned())
}
