//! Unwraps and slices that no argument and no I/O can make panic.

use std::net::SocketAddr;
use std::sync::Mutex;

use regex::Regex;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Cinema {
    booked: Mutex<Vec<String>>,
}

#[tool_router]
impl Cinema {
    #[tool]
    fn book(&self, Parameters(seat): Parameters<String>) -> Result<String, String> {
        if !Regex::new("^[A-M][0-9]+$").unwrap().is_match(&seat) {
            return Err("a seat looks like F12".to_owned());
        }
        let mut booked = self.booked.lock().unwrap();
        booked.push(seat);
        Ok(serde_json::to_string(&*booked).expect("strings serialize"))
    }

    #[tool]
    fn projector(&self) -> String {
        "127.0.0.1:9000".parse::<SocketAddr>().unwrap().to_string()
    }

    #[tool]
    fn row(&self, Parameters(row): Parameters<String>) -> Result<String, String> {
        let number = row.parse::<u8>();
        if number.is_err() {
            return Err("row must be a number".to_owned());
        }
        Ok(format!("row {}", number.unwrap()))
    }

    #[tool]
    fn first_film(&self, Parameters(films): Parameters<Vec<String>>) -> Result<String, String> {
        if films.is_empty() {
            return Err("films must hold at least one title".to_owned());
        }
        Ok(films.first().unwrap().clone())
    }

    #[tool]
    fn screen(&self, Parameters(code): Parameters<String>) -> String {
        if code.starts_with("S-") { code[2..].to_owned() } else { code }
    }
}

fn main() {
    println!("{}", std::fs::read_to_string("banner.txt").unwrap());
}
