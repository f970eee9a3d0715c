use cwt::given;

#[given("^a (.*?) with (.*?)$")]
fn two_parts(_first: &str, _second: &str) {}

#[given("^a step with (.*?)$")]
fn one_part(_rest: &str) {}
