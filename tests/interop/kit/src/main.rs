//! Runs features with the definitions of the one module that `KIT_MODULE` names, such as `samples::minimal`.

mod catch_all;
mod hostile;
mod samples;
mod shop;

fn main() {
    let module = std::env::var("KIT_MODULE").expect("KIT_MODULE names a module");
    let definitions = cwt::Definitions::in_module(&format!("{}::{module}", module_path!()));
    cwt::Runner::new().definitions(definitions).run().exit()
}
