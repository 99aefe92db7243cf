//! Each method against the big-integer model, on points with torsion and on extreme scalars.

use super::*;
use std::vec::Vec;
use testkit::model::{B, Point, from_bytes, int, torsion};
use testkit::operands::Operands;

fn point(i: usize) -> Point {
    B.times(&int(i as u64)).add(&torsion()[i % 8])
}

fn addend(backend: Backend, point: &Point) -> AffineAddend {
    backend.decode_addend_vartime(&point.encode()).unwrap()
}

#[test]
fn straus_and_pippenger_give_the_models_sum() {
    let points: Vec<_> = (0..9).map(point).collect();
    let mut scalars = Operands::new(64).sweep(2100);
    for (i, scalar) in scalars.iter_mut().enumerate() {
        scalar[31] &= 0x7f;
        if i % 3 == 2 {
            scalar[16..].fill(0);
        }
    }
    for count in [0, 1, 2, 5, 17, 40, 96, 300, 700, 2100] {
        let scalars = &scalars[scalars.len() - count..];
        let multiple = |(i, point): (usize, &Point)| {
            let own = scalars.iter().skip(i).step_by(points.len());
            point.times(&own.map(|scalar| from_bytes(scalar)).sum())
        };
        let multiples = points.iter().enumerate().map(multiple);
        let expected = multiples.fold(Point::identity(), |sum, term| sum.add(&term));
        for backend in Backend::available() {
            let addends: Vec<_> = points.iter().map(|point| addend(backend, point)).collect();
            let term = |(&scalar, point)| Term { point, scalar };
            let terms: Vec<_> = scalars
                .iter()
                .zip(addends.iter().cycle())
                .map(term)
                .collect();
            let check = |method: &dyn Fn(&mut Sum)| {
                let room = &mut Room::new();
                let mut sum = Sum::new(backend, room);
                method(&mut sum);
                let encoding = backend.encode_vartime(&sum.point());
                assert_eq!(encoding, expected.encode(), "{count} terms on {backend}");
            };
            for method in [straus::sum_vartime, pippenger::sum_vartime] {
                check(&|sum| method(sum, &mut Sum::new(backend, &mut Room::new()), &terms));
            }
            if let Some(lanes) = backend.lanes() {
                check(&|sum| pippenger_lanes::sum_vartime(sum, lanes, &terms));
            }
        }
    }
}

#[test]
fn a_comb_from_any_back_end_works_on_every_other() {
    let (p, q) = (point(3), point(5));
    let combs: Vec<_> = Backend::available()
        .map(|maker| [&p, &q].map(|point| Comb::new(maker, addend(maker, point))))
        .collect();
    for pair in Operands::new(8).sweep(40).windows(2) {
        let (s, k) = (&pair[0], &pair[1]);
        let expected = p
            .times(&from_bytes(s))
            .add(&q.times(&from_bytes(k)).negate());
        let expected = expected.encode();
        for backend in Backend::available() {
            for [p, q] in &combs {
                let difference = Comb::difference_vartime(backend, [(p, s), (q, k)]);
                assert_eq!(backend.encode_vartime(&difference), expected, "{backend}");
            }
        }
    }
}
