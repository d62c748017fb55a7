//! One call sends the request and another waits for the answer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub struct Counter(BufReader<TcpStream>);

impl Counter {
    fn send(&mut self, request: Value) -> std::io::Result<()> {
        writeln!(self.0.get_mut(), "{request}")
    }

    fn read_response(&mut self) -> anyhow::Result<Value> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    pub fn postage(&mut self) -> anyhow::Result<String> {
        let params = json!({ "name": "postage" });
        let request = json!({ "id": 1, "method": "tools/call", "params": params }); //~ unchecked_is_error
        self.send(request)?;
        let response = self.read_response()?;
        Ok(response["result"]["content"][0]["text"].to_string())
    }

    pub fn weight(&mut self) -> anyhow::Result<String> {
        let request = json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": { "name": "weight" } });
        self.send(request)?;
        let response = self.read_response()?;
        if response["result"]["isError"] == true {
            anyhow::bail!("the parcel was not weighed");
        }
        Ok(response["result"]["content"][0]["text"].to_string())
    }
}
