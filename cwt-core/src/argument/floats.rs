//! Finds the floats in a value. Its JSON does not tell: serde_json writes NaN and the infinities as `null`.

use serde::ser::{self, Serialize, Serializer};
use serde_json::Error;

/// Every float that serializing the value gives, in order.
pub fn floats_in(value: &(impl Serialize + ?Sized)) -> Vec<f64> {
    let mut floats = Floats(Vec::new());
    // The caller has written the value as JSON, and so has met any error.
    let _ = value.serialize(&mut floats);
    floats.0
}

struct Floats(Vec<f64>);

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
            let floats: &mut Floats = self;
            value.serialize(floats)
        })*
    };
}

/// The traits for the parts of a value.
macro_rules! parts {
    ($($name:ident { $($methods:tt)* })*) => {
        $(impl ser::$name for &mut Floats {
            type Ok = ();
            type Error = Error;
            look_into! { $($methods)* }
            skip! { end(); }
        })*
    };
}

impl Serializer for &mut Floats {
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
        self.0.push(value);
        Ok(())
    }

    skip! {
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64); serialize_i128(i128);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64); serialize_u128(u128);
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(&'static str);
        serialize_unit_variant(&'static str, u32, &'static str);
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
    SerializeStruct { serialize_field(&mut Self, &'static str); }
    SerializeStructVariant { serialize_field(&mut Self, &'static str); }
}
