//! Builds classes, and sets their constructor apart from the other members.

use std::sync::Arc;

use super::{Key, Method, is_named};
use crate::ast::*;
use crate::error::{Fallible, invalid};

pub fn class(
    start: u32,
    name: Option<Identifier>,
    heritage: Option<Expression>,
    mut members: Vec<ClassMember>,
    end: u32,
) -> Fallible<Arc<Class>> {
    let mut constructors = members.extract_if(.., |member| match &member.kind {
        ClassMemberKind::Method { key, .. } => !member.is_static && is_named(key, "constructor"),
        _ => false,
    });
    let constructor = match constructors.next() {
        Some(ClassMember { kind: ClassMemberKind::Method { mut function, .. }, .. }) => {
            Arc::get_mut(&mut function).expect("an unfinished tree is not shared").kind =
                if heritage.is_some() { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
            Some(function)
        }
        _ => None,
    };
    if let Some(second) = constructors.next() {
        return Err(invalid(second.span, "A class may only have one constructor"));
    }
    drop(constructors);
    Ok(Arc::new(Class { span: Span { start, end }, name, heritage, constructor, members }))
}

pub fn class_method(start: u32, is_static: bool, method: Method, end: u32) -> Fallible<Box<ClassMember>> {
    let Method { key, function } = method;
    check_is_no_static_prototype(&key, is_static)?;
    let refuse = |what| Err(invalid(key.span, format!("Class constructor may not be {what}")));
    if is_private_constructor(&key) {
        return refuse("a private method");
    }
    if !is_static && is_named(&key.name, "constructor") {
        match function.kind {
            _ if function.is_generator => return refuse("a generator"),
            _ if function.is_async => return refuse("an async method"),
            FunctionKind::Getter | FunctionKind::Setter => return refuse("an accessor"),
            _ => {}
        }
    }
    Ok(member(start, is_static, ClassMemberKind::Method { key: key.name, function }, end))
}

pub fn class_field(
    start: u32,
    is_static: bool,
    key: Key,
    initializer: Option<Expression>,
    end: u32,
) -> Fallible<Box<ClassMember>> {
    check_is_no_static_prototype(&key, is_static)?;
    if is_named(&key.name, "constructor") || is_private_constructor(&key) {
        return Err(invalid(key.span, "Classes may not have a field named 'constructor'"));
    }
    Ok(member(start, is_static, ClassMemberKind::Field { key: key.name, initializer }, end))
}

pub fn static_block(start: u32, block: Block) -> Box<ClassMember> {
    let end = block.span.end;
    member(start, true, ClassMemberKind::StaticBlock(block), end)
}

fn member(start: u32, is_static: bool, kind: ClassMemberKind, end: u32) -> Box<ClassMember> {
    Box::new(ClassMember { span: Span { start, end }, is_static, kind })
}

fn is_private_constructor(key: &Key) -> bool {
    matches!(&key.name, PropertyName::Private(private) if private.name == "#constructor")
}

fn check_is_no_static_prototype(key: &Key, is_static: bool) -> Fallible<()> {
    if is_static && is_named(&key.name, "prototype") {
        return Err(invalid(key.span, "Classes may not have a static property named 'prototype'"));
    }
    Ok(())
}
