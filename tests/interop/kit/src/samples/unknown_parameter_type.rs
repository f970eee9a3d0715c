use cwt::given;

#[given("{airport} is closed because of a strike")]
fn closed(airport: &str) {
    panic!("{airport} matched a type that is not defined");
}
