struct Basket;

impl Basket {
    #[cwt::given("a basket")]
    fn basket(&mut self) {}
}

fn main() {}
