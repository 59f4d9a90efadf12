//! Syntax objects: Scheme data with source spans, which the reader produces and macros rewrite.
//!
//! Lists are chains of pairs, as in Scheme. A recursive macro that consumes one element per step therefore
//! shares the tail, and takes linear time on a long form.

use super::core::Name;
use super::datum::Datum;
use crate::compiler::source::Span;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

#[derive(Clone)]
pub struct Syntax {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form {
    Null,
    Identifier(Identifier),
    /// A number, a boolean, a character, a string or a bytevector.
    Literal(Datum),
    Pair(Rc<Pair>),
    /// A vector, stored as the list of its elements.
    Vector(Rc<Syntax>),
}

pub struct Pair {
    pub first: Syntax,
    pub rest: Syntax,
    length: u32,
    is_proper: bool,
}

#[derive(Clone)]
pub struct Identifier {
    pub name: Name,
    /// `Some` if a macro introduced the identifier. Equal identifiers share the same `Alias` allocation.
    pub alias: Option<Rc<Alias>>,
}

/// A renamed identifier. Unless the expansion binds it, it resolves as `original` does in the scope `origin`.
pub struct Alias {
    pub original: Identifier,
    pub origin: MacroOrigin,
}

/// The scope in which a macro was defined.
#[derive(Clone, Copy)]
pub enum MacroOrigin {
    Library,
    /// A scope at this nesting depth. It is still open at every use of the macro.
    Depth(u32),
}

impl Syntax {
    pub fn new_null(span: Span) -> Syntax {
        Syntax { form: Form::Null, span }
    }

    pub fn new_symbol(name: &str, span: Span) -> Syntax {
        Syntax { form: Form::Identifier(Identifier { name: name.into(), alias: None }), span }
    }

    pub fn new_list(elements: Vec<Syntax>, tail: Syntax, span: Span) -> Syntax {
        elements.into_iter().rfold(tail, |rest, first| {
            let pair = Pair { length: rest.count_pairs() as u32 + 1, is_proper: rest.is_list(), first, rest };
            Syntax { form: Form::Pair(Rc::new(pair)), span }
        })
    }

    pub fn as_identifier(&self) -> Option<&Identifier> {
        if let Form::Identifier(identifier) = &self.form { Some(identifier) } else { None }
    }

    pub fn as_pair(&self) -> Option<&Pair> {
        if let Form::Pair(pair) = &self.form { Some(pair) } else { None }
    }

    /// Returns the first element of a list, if it is an identifier.
    pub fn get_head(&self) -> Option<&Identifier> {
        self.as_pair()?.first.as_identifier()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Null)
    }

    /// Whether this is a chain of pairs that ends in `()`.
    pub fn is_list(&self) -> bool {
        self.as_pair().map_or(self.is_null(), |pair| pair.is_proper)
    }

    /// Returns the number of pairs in the chain.
    pub fn count_pairs(&self) -> usize {
        self.as_pair().map_or(0, |pair| pair.length as usize)
    }

    pub fn iter_elements(&self) -> impl Iterator<Item = &Syntax> {
        std::iter::successors(self.as_pair(), |pair| pair.rest.as_pair()).map(|pair| &pair.first)
    }

    /// The elements, if this is a proper list.
    pub fn to_vec(&self) -> Option<Vec<&Syntax>> {
        self.is_list().then(|| self.iter_elements().collect())
    }

    /// Returns the list after the first `count` elements, or its tail if it has fewer.
    pub fn skip_elements(&self, count: usize) -> &Syntax {
        (0..count.min(self.count_pairs()))
            .fold(self, |rest, _| rest.as_pair().map_or(rest, |pair| &pair.rest))
    }

    /// Returns the datum after the dot, or `()` for a proper list.
    pub fn get_tail(&self) -> &Syntax {
        self.skip_elements(self.count_pairs())
    }
}

/// Drops the chain iteratively, since the default would recurse once per element.
impl Drop for Pair {
    fn drop(&mut self) {
        fn detach_children(pair: &mut Pair, worklist: &mut Vec<Pair>) {
            for part in [&mut pair.first, &mut pair.rest] {
                if let Form::Pair(inner) = std::mem::replace(&mut part.form, Form::Null) {
                    worklist.extend(Rc::into_inner(inner));
                }
            }
        }
        let mut worklist = Vec::new();
        detach_children(self, &mut worklist);
        while let Some(mut pair) = worklist.pop() {
            detach_children(&mut pair, &mut worklist);
        }
    }
}

impl Identifier {
    pub fn create_alias(&self, origin: MacroOrigin) -> Identifier {
        Identifier { name: self.name.clone(), alias: Some(Rc::new(Alias { original: self.clone(), origin })) }
    }
}

impl PartialEq for Identifier {
    fn eq(&self, other: &Identifier) -> bool {
        self.alias.as_ref().map(Rc::as_ptr) == other.alias.as_ref().map(Rc::as_ptr) && self.name == other.name
    }
}

impl Eq for Identifier {}

impl Hash for Identifier {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.alias {
            Some(alias) => Rc::as_ptr(alias).hash(state),
            None => self.name.hash(state),
        }
    }
}
