//! Loads all that a module needs, and ties each imported name to the variable that it stands for.

use loopscope_grammar::ast::Name;
use loopscope_grammar::{SyntaxError, SyntaxErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Exported, Imported};
use super::namespace::namespace_variable;
use super::{Module, Status, load, loader};
use crate::heap::{Gc, Instance, Variable};
use crate::interpreter::Unit;
use crate::runtime::{Completion, Vm};

/// Readies a module and all that it imports. It runs none of their code, and after a failure it can be tried again.
pub fn link(vm: &mut Vm, root: Instance<Module>) -> Completion<()> {
    let modules = load_unlinked_graph(vm, root)?;
    // A loader that ran a program's code may have linked some of them meanwhile.
    let unlinked = || modules.iter().filter(|module| module.status() == Status::Unlinked);
    for &module in unlinked() {
        module.unit.map_or(Ok(()), |unit| bind_imports(vm, module, unit))?;
    }
    for module in unlinked() {
        module.unit.inspect(|&unit| vm.hoist_module(unit));
        module.status.set(Status::Linked);
    }
    Ok(())
}

/// Loads all that a module needs, and measures the longest chain of imports that is not linked yet.
pub(super) fn load_levels(vm: &mut Vm, root: Instance<Module>) -> Completion<u32> {
    let mut levels = FxHashMap::default();
    for module in load_unlinked_graph(vm, root)?.iter().filter(|module| module.status() == Status::Unlinked) {
        let below = module.dependencies.borrow().iter().filter_map(|each| levels.get(&each.object())).max().copied();
        levels.insert(module.object(), below.unwrap_or(0) + 1);
    }
    Ok(levels.get(&root.object()).copied().unwrap_or(0))
}

/// Dependencies come before the modules that need them.
fn load_unlinked_graph(vm: &mut Vm, root: Instance<Module>) -> Completion<Vec<Instance<Module>>> {
    let (mut path, mut finished) = (vec![(root, 0)], Vec::new());
    let mut seen = FxHashSet::from_iter([root.object()]);
    while let Some((module, index)) = path.pop() {
        let Some(request) = module.entries.requests.get(index).filter(|_| module.status() == Status::Unlinked) else {
            finished.push(module);
            continue;
        };
        vm.charge(1)?;
        let dependency = match module.dependency(index) {
            Some(loaded) => loaded,
            None => vm.scoped(|vm| load(vm, &module.name, request))?,
        };
        if module.dependency(index).is_none() {
            module.dependencies.borrow_mut().push(dependency);
        }
        path.push((module, index + 1));
        if seen.insert(dependency.object()) {
            path.push((dependency, 0));
        }
    }
    Ok(finished)
}

fn bind_imports(vm: &mut Vm, module: Instance<Module>, unit: Gc<Unit>) -> Completion<()> {
    for (local, imported) in &module.entries.imports {
        let variable = resolve_import(vm, module, unit, imported)?;
        vm.bind_import(unit, local, variable);
    }
    for exported in module.entries.exports.values() {
        if let Exported::Indirect(imported) = exported {
            resolve_import(vm, module, unit, imported)?;
        }
    }
    Ok(())
}

fn resolve_import(vm: &mut Vm, module: Instance<Module>, unit: Gc<Unit>, imported: &Imported) -> Completion<Variable> {
    let exporter = module.dependencies.borrow()[imported.request];
    let Some(identifier) = &imported.name else { return Ok(namespace_variable(vm, exporter)) };
    let (name, specifier) = (&identifier.name, &module.entries.requests[imported.request].specifier);
    let message = match resolve_export(vm, exporter, name)? {
        Ok(variable) => return Ok(variable),
        Err(Unresolved::Missing) => {
            format!("The requested module '{specifier}' does not provide an export named '{name}'")
        }
        Err(Unresolved::Ambiguous) => {
            format!("The requested module '{specifier}' contains conflicting star exports for name '{name}'")
        }
        Err(Unresolved::Circular) => format!("Detected cycle while resolving name '{name}' in '{specifier}'"),
    };
    let error = SyntaxError { message, span: identifier.span, kind: SyntaxErrorKind::Invalid, hint: None };
    Err(loader(vm)?.throw_link_error(vm, &unit.script.source, error))
}

pub(super) enum Unresolved {
    Missing,
    Ambiguous,
    Circular,
}

/// Follows every re-export that could supply the name. All that do must lead to the same variable.
pub(super) fn resolve_export(
    vm: &mut Vm,
    exporter: Instance<Module>,
    name: &Name,
) -> Completion<Result<Variable, Unresolved>> {
    let (mut pending, mut seen) = (vec![(exporter, name.clone())], FxHashSet::default());
    let (mut found, mut failure) = (None, Unresolved::Circular);
    while let Some((module, name)) = pending.pop() {
        vm.charge(1)?;
        if !seen.insert((module.object(), name.clone())) {
            continue;
        }
        let dependency = |request: usize| module.dependencies.borrow()[request];
        let known = module.resolved.borrow().get(&name).copied();
        let variable = known.or_else(|| match module.entries.exports.get(&name) {
            Some(Exported::Local(local)) => vm.module_variable(module.unit?, local),
            Some(Exported::Indirect(Imported { request, name: None })) => {
                Some(namespace_variable(vm, dependency(*request)))
            }
            Some(Exported::Indirect(Imported { request, name: Some(original) })) => {
                pending.push((dependency(*request), original.name.clone()));
                None
            }
            None => {
                let stars = module.entries.stars.iter().filter(|_| name != "default");
                pending.extend(stars.map(|&request| (dependency(request), name.clone())));
                failure = Unresolved::Missing;
                None
            }
        });
        if variable.is_some_and(|variable| *found.get_or_insert(variable) != variable) {
            return Ok(Err(Unresolved::Ambiguous));
        }
    }
    exporter.resolved.borrow_mut().extend(found.map(|variable| (name.clone(), variable)));
    Ok(found.ok_or(failure))
}

/// Each name that the module may export, once. Some may turn out to be ambiguous.
pub(super) fn exported_names(exporter: Instance<Module>) -> FxHashSet<Name> {
    let (mut pending, mut seen, mut names) = (vec![exporter], FxHashSet::default(), FxHashSet::default());
    while let Some(module) = pending.pop() {
        if seen.insert(module.object()) {
            let resolved = module.resolved.borrow();
            let own = module.entries.exports.keys().chain(resolved.keys());
            names.extend(own.filter(|&name| module == exporter || name != "default").cloned());
            pending.extend(module.entries.stars.iter().filter_map(|&request| module.dependency(request)));
        }
    }
    names
}
