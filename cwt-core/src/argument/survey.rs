//! Finds what a value's JSON does not tell: serde_json writes NaN as `null`, and an enum's variant as any other string.

use serde::ser::{self, Serialize, Serializer};
use serde_json::Error;

#[derive(Default)]
pub struct Survey {
    /// Every float, in order.
    pub floats: Vec<f64>,
    /// The fields that `skip_serializing_if` has left out.
    pub skipped: Vec<&'static str>,
    /// Each variant that has no data, with the key that it is under.
    variants: Vec<(String, &'static str)>,
    /// The last field's name or string. A map gives its keys as strings, and so does a struct with `flatten`.
    key: String,
}

impl Survey {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        let mut survey = Self::default();
        // The caller writes the value as JSON too, and so meets any error.
        let _ = value.serialize(&mut survey);
        survey
    }

    pub fn is_variant(&self, key: &str, text: &str) -> bool {
        self.variants.iter().any(|(own, variant)| own == key && *variant == text)
    }
}

/// Methods for values that have nothing in them.
macro_rules! skip {
    ($($method:ident($($argument:ty),*);)*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<(), Error> { Ok(()) })*
    };
}

/// Methods that start a value with parts.
macro_rules! enter {
    ($($method:ident($($argument:ty),*);)*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<Self, Error> { Ok(self) })*
    };
}

/// Methods whose last argument is a value to look into.
macro_rules! look_into {
    ($($method:ident($own:ty $(, $argument:ty)*);)*) => {
        $(fn $method<T: Serialize + ?Sized>(self: $own, $(_: $argument,)* value: &T) -> Result<(), Error> {
            let survey: &mut Survey = self;
            value.serialize(survey)
        })*
    };
}

/// The traits for the parts of a value.
macro_rules! parts {
    ($($name:ident { $($methods:tt)* })*) => {
        $(impl ser::$name for &mut Survey {
            type Ok = ();
            type Error = Error;
            look_into! { $($methods)* }
            skip! { end(); }
        })*
    };
}

impl Serializer for &mut Survey {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, value: f32) -> Result<(), Error> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        self.floats.push(value);
        Ok(())
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        text.clone_into(&mut self.key);
        Ok(())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<(), Error> {
        self.variants.push((self.key.clone(), variant));
        Ok(())
    }

    skip! {
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64); serialize_i128(i128);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64); serialize_u128(u128);
        serialize_bool(bool); serialize_char(char); serialize_bytes(&[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(&'static str);
    }

    enter! {
        serialize_seq(Option<usize>);
        serialize_tuple(usize);
        serialize_tuple_struct(&'static str, usize);
        serialize_tuple_variant(&'static str, u32, &'static str, usize);
        serialize_map(Option<usize>);
        serialize_struct(&'static str, usize);
        serialize_struct_variant(&'static str, u32, &'static str, usize);
    }

    look_into! {
        serialize_some(Self);
        serialize_newtype_struct(Self, &'static str);
        serialize_newtype_variant(Self, &'static str, u32, &'static str);
    }
}

parts! {
    SerializeSeq { serialize_element(&mut Self); }
    SerializeTuple { serialize_element(&mut Self); }
    SerializeTupleStruct { serialize_field(&mut Self); }
    SerializeTupleVariant { serialize_field(&mut Self); }
    SerializeMap { serialize_key(&mut Self); serialize_value(&mut Self); }
}

/// The traits for named fields.
macro_rules! fields {
    ($($name:ident)*) => {
        $(impl ser::$name for &mut Survey {
            type Ok = ();
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
                key.clone_into(&mut self.key);
                value.serialize(&mut **self)
            }

            fn skip_field(&mut self, key: &'static str) -> Result<(), Error> {
                self.skipped.push(key);
                Ok(())
            }

            skip! { end(); }
        })*
    };
}

fields! { SerializeStruct SerializeStructVariant }
