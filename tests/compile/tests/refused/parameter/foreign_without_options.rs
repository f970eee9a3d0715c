cwt::parameter!(std::net::Ipv4Addr);

fn main() {}
