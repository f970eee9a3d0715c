use cwt::given;

#[given("^a (.*?)(?: and a (.*?))?(?: and a (.*?))?$")]
fn vegetables(_first: &str, _second: Option<String>, _third: Option<String>) {}
