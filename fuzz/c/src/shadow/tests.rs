use super::{Byte, Object, Thread};
use crate::language::{Binary, Expr, Place, Relation, Space, Stmt, Type, Variable};

fn declare(thread: &mut Thread, name: &str, ty: &Type, value: Option<Expr>) -> Place {
    let variable = Variable { name: name.into(), ty: ty.clone(), space: Space::Thread };
    thread.execute(&Stmt::Declare(variable.clone(), value)).unwrap();
    variable.place()
}

/// A thread with `u32 x = 1, y = 2, *p = &x, *q = &y`.
fn two_pointers() -> (Thread, [Place; 4]) {
    let mut thread = Thread::default();
    let x = declare(&mut thread, "x", &Type::unsigned(32), Some(Expr::literal(1)));
    let y = declare(&mut thread, "y", &x.ty, Some(Expr::literal(2)));
    let p = declare(&mut thread, "p", &x.address().ty, Some(x.address()));
    let q = declare(&mut thread, "q", &p.ty, Some(y.address()));
    (thread, [x, y, p, q])
}

fn follow(thread: &Thread, pointer: Expr) -> Option<u64> {
    thread.known(&pointer.pointee(Expr::literal(0))?.load())
}

#[test]
fn a_pointer_can_be_followed_only_when_all_its_pieces_have_arrived() {
    let (mut thread, [_, _, p, q]) = two_pointers();
    for (half, found) in [(1, None), (0, Some(2))] {
        let [to, from] = [&p, &q].map(|place| place.viewed_as(&Type::unsigned(32), Expr::literal(half)));
        thread.execute(&Stmt::Assign(to, from.load())).unwrap();
        assert_eq!(follow(&thread, p.load()), found);
    }
}

#[test]
fn arithmetic_that_is_undone_gives_the_address_again() {
    let (thread, [_, _, p, q]) = two_pointers();
    for (there, back) in [(Binary::Sub, Binary::Add), (Binary::Xor, Binary::Xor)] {
        let disguised = p.load().binary(there, q.load());
        assert_eq!(follow(&thread, disguised.clone().cast(&p.ty)), None);
        assert!(!thread.evaluate(&disguised).unwrap().is_number());
        assert_eq!(follow(&thread, disguised.binary(back, q.load()).cast(&p.ty)), Some(1));
    }
}

#[test]
fn only_what_every_layout_agrees_on_is_known() {
    let (thread, [_, _, p, q]) = two_pointers();
    let end = p.load().advance(Expr::literal(4));
    assert_eq!(thread.known(&p.load().compare(Relation::Equal, q.load())), Some(0));
    assert_eq!(thread.known(&p.load().compare(Relation::Less, end.clone())), Some(1));
    assert_eq!(thread.known(&p.load().binary(Binary::And, Expr::literal(3))), Some(0));
    assert_eq!(thread.known(&p.load().binary(Binary::And, Expr::literal(7))), None);
    assert_eq!(thread.known(&p.load().compare(Relation::Less, q.load())), None);
    // `y` may lie right after `x`.
    assert_eq!(thread.known(&end.clone().compare(Relation::Equal, q.load())), None);
    assert_eq!(follow(&thread, end), None);
}

#[test]
fn a_pointer_dangles_when_its_scope_ends() {
    let (mut thread, [x, _, p, _]) = two_pointers();
    let inner = Variable { name: "inner".into(), ty: x.ty.clone(), space: Space::Thread };
    let body = vec![Stmt::Declare(inner.clone(), Some(x.load())), Stmt::Assign(p.clone(), inner.place().address())];
    thread.execute(&Stmt::Lambda(body)).unwrap();
    assert_eq!(follow(&thread, p.load()), None);
}

#[test]
fn an_assignment_loses_padding_and_a_buffer_takes_no_address_of_a_variable() {
    let (mut thread, [x, _, p, _]) = two_pointers();
    let padded = Type::record("S".into(), false, false, vec![Type::unsigned(8), x.ty.clone()]);
    let buffer = Variable { name: "b".into(), ty: padded.clone(), space: Space::Device };
    thread.declare(&buffer, Object { is_buffer: true, ..Object::of(&buffer, vec![Byte::Number; 8]) });
    let copy = declare(&mut thread, "s", &padded, Some(buffer.place().load()));
    let word = |place: &Place, index| place.viewed_as(&x.ty, Expr::literal(index));
    assert_eq!(thread.evaluate(&word(&copy, 0).load()), None);
    assert!(thread.evaluate(&word(&copy, 1).load()).is_some());
    assert_eq!(thread.execute(&Stmt::Assign(word(&buffer.place(), 0), word(&p, 0).load())), None);
}
