//! Table rows as serde records.

use std::fmt::{self, Display};

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};

use super::{Table, TableError, convert};

impl Table {
    /// Reads each row below the header as a struct or a map, whose fields are the headings.
    /// An empty cell is `None` in an `Option`.
    ///
    /// # Errors
    /// If a cell does not convert, a field has no column, or a column has no field: a misspelt
    /// heading must not pass for a missing value.
    pub fn deserialize<Row: DeserializeOwned>(&self) -> Result<Vec<Row>, TableError> {
        self.check_headings()?;
        let read = |row| {
            Row::deserialize(de::value::MapAccessDeserializer::new(Record { table: self, row, column: 0 })).map_err(
                |error| match error {
                    Error::Placed(placed) => placed,
                    Error::Bare(message) => self.error(row, 0, message),
                },
            )
        };
        (1..self.row_count()).map(read).collect()
    }

    /// Reads a table of two columns, names and values, as one struct or map.
    ///
    /// # Errors
    /// As [`deserialize`](Self::deserialize), and if the table has another number of columns.
    pub fn deserialize_vertical<Record: DeserializeOwned>(&self) -> Result<Record, TableError> {
        Ok(self.as_one_record()?.deserialize()?.remove(0))
    }
}

#[derive(Debug)]
enum Error {
    Bare(String),
    Placed(TableError),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bare(message) => f.write_str(message),
            Self::Placed(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::Bare(message.to_string())
    }
}

struct Record<'t> {
    table: &'t Table,
    row: usize,
    column: usize,
}

impl Record<'_> {
    fn read<'de, S: DeserializeSeed<'de>>(&self, row: usize, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(Cell(&self.table[row][self.column]))
            .map_err(|error| Error::Placed(self.table.cell_error(row, self.column, error)))
    }
}

impl<'de> MapAccess<'de> for Record<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        (self.column < self.table.column_count()).then(|| self.read(0, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let value = self.read(self.row, seed);
        self.column += 1;
        value
    }
}

struct Cell<'t>(&'t str);

macro_rules! parsed {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(convert::<$type>(self.0, |error| error.to_string()).map_err(Error::Bare)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::Bare("the record has no field of this name".into()))
    }

    parsed! {
        deserialize_bool visit_bool bool, deserialize_char visit_char char,
        deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }

    serde::forward_to_deserialize_any! {
        str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}
