//! As much of WebDriver as the tests need, spoken to a chromedriver of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let program = std::env::var_os("CHROMEDRIVER").unwrap_or("chromedriver".into());
        let mut driver = Command::new(program).arg("--port=0").stdout(Stdio::piped()).spawn().expect("chromedriver");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port =
            lines.find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok());
        let mut browser = Self { driver, port: port.unwrap(), session: String::new() };
        let mut args = vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"];
        args.extend(["--disable-background-networking", "--disable-dev-shm-usage", "--window-size=1280,1000"]);
        // Chrome does not start its sandbox as root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}});
        browser.session = format!("/{}", browser.post("", wanted)["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    pub fn visit(&self, address: &str) {
        self.post("/url", json!({"url": address}));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    /// Gives pages this width, and the theme `light` or `dark`.
    pub fn emulate(&self, width: u32, theme: &str) {
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
        for (command, params) in [("Emulation.setDeviceMetricsOverride", screen), ("Emulation.setEmulatedMedia", media)]
        {
            self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}));
        }
    }

    /// What the body of a function returns.
    pub fn script<T: DeserializeOwned>(&self, body: &str) -> T {
        serde_json::from_value(self.post("/execute/sync", json!({"script": body, "args": []}))).unwrap()
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("/element/{}/click", self.find(selector)), json!({}));
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("/element/{}/value", self.find(selector)), json!({"text": text}));
    }

    /// The text of each element that the selector matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.script(&format!(
            "return [...document.querySelectorAll({})].map(it => it.textContent.trim())",
            json!(selector)
        ))
    }

    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        found.as_object().unwrap().values().next().unwrap().as_str().unwrap().to_owned()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.request("POST", path, &body.to_string()).unwrap();
        assert!(reply["value"]["error"].is_null(), "{path} {body}: {}", reply["value"]["message"]);
        reply["value"].clone()
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        let head = format!("{method} /session{}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n", self.session);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        let mut reader = BufReader::new(stream);
        let headers: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length =
            headers.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
        Ok(serde_json::from_reader(reader.take(length.unwrap_or(0)))?)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
