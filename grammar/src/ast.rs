//! The syntax tree.
//!
//! A tree is immutable, holds no run-time value and can be shared between threads. Parentheses leave no node.
//! Operator chains and `else if` chains are flat, so generated code with thousands of links does not make a deep tree.

use std::sync::Arc;

/// A range of the source text, in UTF-8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// An identifier with its escapes decoded. A private name keeps its `#`.
pub type Name = smol_str::SmolStr;

/// The value of a string literal. It is UTF-16 because an escape can spell a lone surrogate.
pub type Utf16 = Box<[u16]>;

#[derive(Clone, Debug)]
pub struct Identifier {
    pub span: Span,
    pub name: Name,
}

/// A script, a module, the text given to `eval`, or the body of a CommonJS file.
#[derive(Debug)]
pub struct Program {
    pub span: Span,
    pub body: Vec<Statement>,
    pub strict: bool,
}

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    Empty,
    Debugger,
    Expression(Expression),
    Variables(Variables),
    /// In sloppy code, `if (x) function f() {}` arrives wrapped in a `Block`.
    Function(Arc<Function>),
    Class(Arc<Class>),
    Block(Block),
    /// `if (a) b; else if (c) d; else e` has two arms.
    If {
        arms: Vec<IfArm>,
        otherwise: Option<Box<Statement>>,
    },
    While {
        test: Expression,
        body: Box<Statement>,
    },
    DoWhile {
        body: Box<Statement>,
        test: Expression,
    },
    For(Box<For>),
    ForEach(Box<ForEach>),
    Switch {
        discriminant: Expression,
        cases: Vec<SwitchCase>,
    },
    Try(Box<Try>),
    With {
        object: Expression,
        body: Box<Statement>,
    },
    Labelled {
        label: Identifier,
        body: Box<Statement>,
    },
    Break(Option<Identifier>),
    Continue(Option<Identifier>),
    Return(Option<Expression>),
    Throw(Expression),
    Import(Box<Import>),
    Export(Box<Export>),
}

#[derive(Debug)]
pub struct Block {
    pub span: Span,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    Let,
    Const,
}

#[derive(Debug)]
pub struct Variables {
    pub kind: VariableKind,
    /// Each is a target with its initializer.
    pub declarators: Vec<PatternElement>,
}

#[derive(Debug)]
pub struct IfArm {
    pub test: Expression,
    pub body: Statement,
}

#[derive(Debug)]
pub struct For {
    /// A `Variables` or an `Expression` statement.
    pub init: Option<Statement>,
    pub test: Option<Expression>,
    pub update: Option<Expression>,
    pub body: Statement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Debug)]
pub struct ForEach {
    pub kind: ForEachKind,
    /// `None` when the head assigns to something that exists, as in `for (x of xs)`.
    pub declaration: Option<VariableKind>,
    /// Only the legacy `for (var x = 0 in object)` has an initializer.
    pub target: PatternElement,
    pub subject: Expression,
    pub body: Statement,
}

#[derive(Debug)]
pub struct SwitchCase {
    /// `None` for `default`.
    pub test: Option<Expression>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Try {
    pub block: Block,
    pub handler: Option<Catch>,
    pub finalizer: Option<Block>,
}

#[derive(Debug)]
pub struct Catch {
    pub span: Span,
    pub parameter: Option<Pattern>,
    pub body: Block,
}

/// The `from "specifier" with { type: "json" }` of an import or export.
#[derive(Clone, Debug)]
pub struct ModuleRequest {
    pub span: Span,
    pub specifier: String,
    pub attributes: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Import {
    pub request: ModuleRequest,
    pub bindings: Vec<ImportBinding>,
}

#[derive(Debug)]
pub struct ImportBinding {
    /// `None` for `* as local`. A default import asks for `default`.
    pub imported: Option<Identifier>,
    pub local: Identifier,
}

#[derive(Debug)]
pub enum Export {
    /// `export` before a variable, function or class declaration.
    Declaration(Statement),
    /// `export default` before a function or class declaration, which may lack a name.
    DefaultDeclaration(Statement),
    DefaultExpression(Expression),
    Named {
        specifiers: Vec<ExportSpecifier>,
        request: Option<ModuleRequest>,
    },
    All {
        exported: Option<Identifier>,
        request: ModuleRequest,
    },
}

#[derive(Debug)]
pub struct ExportSpecifier {
    pub local: Identifier,
    pub exported: Identifier,
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Debug)]
pub enum ExpressionKind {
    Null,
    Boolean(bool),
    Number(f64),
    /// The digits alone: no prefix, separator or `n`.
    BigInt {
        digits: Box<str>,
        radix: u32,
    },
    String(Utf16),
    RegExp(Box<RegExpLiteral>),
    Template(Box<Template>),
    TaggedTemplate {
        tag: Box<Expression>,
        template: Box<Template>,
    },
    Identifier(Name),
    This,
    /// Only ever the object of a `Member` or the callee of a `Call`.
    Super,
    NewTarget,
    ImportMeta,
    /// `None` is a hole.
    Array(Vec<Option<Argument>>),
    Object(Vec<Property>),
    Function(Arc<Function>),
    Class(Arc<Class>),
    Member(Box<Member>),
    Call(Box<Call>),
    New(Box<Call>),
    /// The extent that an optional `Member` or `Call` inside it skips.
    OptionalChain(Box<Expression>),
    ImportCall {
        specifier: Box<Expression>,
        options: Option<Box<Expression>>,
    },
    Unary {
        operator: UnaryOperator,
        operand: Box<Expression>,
    },
    /// In sloppy code the target may be a call, which throws when it runs.
    Update {
        operator: UpdateOperator,
        prefix: bool,
        target: Box<Expression>,
    },
    /// Folds from the left: `a * b + c` is `a`, then `* b`, then `+ c`.
    Binary {
        first: Box<Expression>,
        rest: Vec<(BinaryOperator, Expression)>,
    },
    /// Two or more operands.
    Logical {
        operator: LogicalOperator,
        operands: Vec<Expression>,
    },
    /// `#name in object`
    PrivateIn {
        name: Box<Identifier>,
        object: Box<Expression>,
    },
    Conditional(Box<Conditional>),
    Assignment(Box<Assignment>),
    Sequence(Vec<Expression>),
    Yield {
        argument: Option<Box<Expression>>,
        delegate: bool,
    },
    Await(Box<Expression>),
}

#[derive(Debug)]
pub struct RegExpLiteral {
    pub pattern: Utf16,
    pub flags: Name,
}

#[derive(Debug)]
pub struct Template {
    /// One more than `expressions`.
    pub strings: Vec<TemplateString>,
    pub expressions: Vec<Expression>,
}

#[derive(Debug)]
pub struct TemplateString {
    /// `None` for an invalid escape, which only a tagged template allows.
    pub cooked: Option<Utf16>,
    pub raw: Utf16,
}

/// An argument of a call, or an element of an array literal.
#[derive(Debug)]
pub struct Argument {
    pub spread: bool,
    pub value: Expression,
}

#[derive(Debug)]
pub enum Property {
    /// `key: value`, and the shorthand `key`.
    Value {
        key: PropertyName,
        value: Expression,
    },
    /// `__proto__: value`, which sets the prototype and makes no property.
    Prototype(Expression),
    /// A method, getter or setter: the function's kind says which.
    Method {
        key: PropertyName,
        function: Arc<Function>,
    },
    Spread(Expression),
}

#[derive(Debug)]
pub enum PropertyName {
    /// An identifier or a string literal.
    Text(Utf16),
    /// `[expression]`, and number and BigInt literals.
    Computed(Box<Expression>),
    Private(Identifier),
}

#[derive(Debug)]
pub struct Member {
    pub object: Expression,
    pub property: MemberProperty,
    pub optional: bool,
}

#[derive(Debug)]
pub enum MemberProperty {
    Named(Identifier),
    Private(Identifier),
    /// `bracket` is the offset of the `[`.
    Computed {
        key: Expression,
        bracket: u32,
    },
}

#[derive(Debug)]
pub struct Call {
    pub callee: Expression,
    pub arguments: Vec<Argument>,
    /// The offset of the `(`, or the callee's end in `new X`.
    pub parenthesis: u32,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Conditional {
    pub test: Expression,
    pub consequent: Expression,
    pub alternate: Expression,
}

#[derive(Debug)]
pub struct Assignment {
    pub operator: AssignmentOperator,
    pub operator_offset: u32,
    /// The assignment's span starts before the target's only when the target is in parentheses.
    pub target: Pattern,
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignmentOperator {
    Plain,
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateOperator {
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponent,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Instanceof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}

/// What a declaration binds or an assignment writes to.
#[derive(Debug)]
pub struct Pattern {
    pub span: Span,
    pub kind: PatternKind,
}

#[derive(Debug)]
pub enum PatternKind {
    Identifier(Name),
    /// Only in assignments: a `Member`, or in sloppy code a `Call`, which throws when it runs.
    Expression(Box<Expression>),
    /// `None` is a hole.
    Array {
        elements: Vec<Option<PatternElement>>,
        rest: Option<Box<Pattern>>,
    },
    Object {
        properties: Vec<(PropertyName, PatternElement)>,
        rest: Option<Box<Pattern>>,
    },
}

/// `target = initializer`
#[derive(Debug)]
pub struct PatternElement {
    /// It starts before the target only when the target is in parentheses.
    pub span: Span,
    pub target: Pattern,
    pub initializer: Option<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Normal,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
}

#[derive(Debug)]
pub struct Function {
    /// The text that `toString` gives. For a method it starts after `static`.
    pub span: Span,
    /// The name after the `function` keyword. Methods have none.
    pub name: Option<Identifier>,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether the body starts with a `"use strict"` directive. Code inside strict code is strict without one.
    pub has_use_strict: bool,
    pub parameters: Vec<PatternElement>,
    pub rest: Option<Pattern>,
    /// An arrow's expression body is one `Return` statement.
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Class {
    pub span: Span,
    pub name: Option<Identifier>,
    pub heritage: Option<Expression>,
    pub constructor: Option<Arc<Function>>,
    pub members: Vec<ClassMember>,
}

#[derive(Debug)]
pub struct ClassMember {
    pub span: Span,
    pub is_static: bool,
    pub kind: ClassMemberKind,
}

#[derive(Debug)]
pub enum ClassMemberKind {
    /// A method, getter or setter: the function's kind says which.
    Method {
        key: PropertyName,
        function: Arc<Function>,
    },
    Field {
        key: PropertyName,
        initializer: Option<Expression>,
    },
    StaticBlock(Block),
}
