// In cucumber-rs `rows` includes the header. If rustc suggested `data_rows` here, the port would lose a row and pass.
fn count(table: &cwt::Table) -> usize {
    table.rows.iter().skip(1).count()
}

fn main() {}
