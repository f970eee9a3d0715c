//! Definitions and parameter types for undefined steps to come near to.

use cwt::{Parameter, given, then, when};

#[derive(Parameter)]
enum Ripeness {
    Green,
    FullyRipe,
}

cwt::parameter!(f32, name = "price", regex = r"\d+\.\d\d");
cwt::parameter!(String, name = "name", regex = r"\w+");

#[given("I have {int} figs in {int} basket(s)")]
fn figs(_: u32, _: u32) {}

#[given(regex = r"^the stall is (\d+) metres wide$")]
fn stall(_: u32) {}

#[given("I am served as \"admin\"")]
fn admin() {}

#[given("the market is open")]
fn open() {}

#[when("I call draw(pen, paper)")]
#[when(regex = "^I ask: how much?$")]
#[when("मैं अंजीर खरीदता हूँ")]
fn act() {}

#[when("I pay {int} in/out (cash)")]
fn pay(_: u32) {}

#[then("the bill for {ripeness} quinces comes to {price}.")]
fn bill(_: Ripeness, _: f32) {}

#[when("I increase the price of {string}")]
fn increase(_: &str) {}

#[then("the receipt should list {string}")]
fn receipt(_: &str) {}

#[then("the big scales show the weight")]
#[then("the till is empty")]
fn big() {}

#[then("the small scales show the weight")]
fn small() {}
