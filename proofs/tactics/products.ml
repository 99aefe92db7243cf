(* Congruences where the code multiplies computed words, as Karatsuba's method and products of
   half words do.

   Such a product is a monomial in remainders. It gets one more equation, which expands it into
   inputs and quotients. Several chains may then wrap although their total does not, so the carries
   that are dropped at one weight are settled together. *)

needs "tactics/carries.ml";;

let is_product x = is_binary "int_mul" x || is_binary "int_pow" x;;

let ISOLATED = INT_ARITH `e = &0 ==> r = r - e`;;
let AS_DIFFERENCE = GEN_REWRITE_RULE I [GSYM INT_SUB_0];;

let is_settled atom = let low,high = bounds_of atom in low =/ high;;

(* |- polynomial = the same without remainders, and without atoms that a case has settled. *)
let rec WITHOUT_REMAINDERS_CONV tm = match tm with
    _ when is_literal tm -> REFL tm
  | Comb(Comb(Const("int_pow",_),_),_) -> LAND_CONV WITHOUT_REMAINDERS_CONV tm
  | Comb(Comb(_,_),_) -> BINOP_CONV WITHOUT_REMAINDERS_CONV tm
  | _ -> match List.find_opt (fun e -> e.remainder = tm) (!known).equations with
           None -> if is_settled tm then MATCH_MP BETWEEN_FIXED (range_of tm) else REFL tm
         | Some e -> CONV_RULE (RAND_CONV(INT_POLY_CONV THENC WITHOUT_REMAINDERS_CONV))
                               (INST [tm,`r:int`] (MATCH_MP ISOLATED e.is_zero));;

let expansion_of product =
  let is_zero = CONV_RULE (LAND_CONV INT_POLY_CONV) (AS_DIFFERENCE(WITHOUT_REMAINDERS_CONV product)) in
  {remainder = product; quotient = None; form = form_of(lhand(concl is_zero)); is_zero = is_zero};;

(* Cancels x from a form by an equation, and records the multiplier. *)
let cancel_by e x (form,used) =
  let c = coefficient form x // coefficient e.form x in
  form_add form (form_scale (minus_num c) e.form),(c,e.is_zero)::used;;

(* Undoes the carry chains behind a sum of carries, latest first. That leaves the words that they
   made and the products that went in. Fixes the atom, if the bounds on those force it. *)
let settle_by_unwinding equations atom =
  let unwind e state =
    let present x = coefficient (fst state) x <>/ num_0 in
    match e.quotient with
      Some q when present q && not(is_settled q) -> cancel_by e q state
    | _ -> if present e.remainder then cancel_by e e.remainder state else state in
  let _,used = rev_itlist unwind equations (atom |=> num_1,[]) in
  let scale = itlist (lcm_num o denominator o fst) used num_1 in
  let zero = CONV_RULE (LAND_CONV INT_POLY_CONV) (sum_of_zeros(map (fun (c,th) -> scale */ c,th) used)) in
  let others = rand(concl(INT_POLY_CONV(term_of_form(undefine atom (form_of(lhand(concl zero))))))) in
  let low,high = bounds_of others in
  let least,most = bounds_of atom in
  let value = max_num least (minus_num(floor_num(high // scale))) in
  if value <>/ min_num most (floor_num(minus_num low // scale)) then failwith "settle_by_unwinding";
  let keep threshold (kept,dropped) =
    let cases = halves atom threshold in
    let assumed x = if x = atom then ASSUME(dropped(concl cases)) else range_of x in
    let absurd = MP (NOT_ELIM(by_arithmetic(MATCH_MP BETWEEN_NONZERO (interval assumed (lhand(concl zero)))))) zero in
    let range = kept(concl cases) in
    set_range(if range = lhand(concl cases) then DISJ_CASES cases (ASSUME range) (CONTR range absurd)
              else DISJ_CASES cases (CONTR range absurd) (ASSUME range)) in
  if value </ most then keep value (lhand,rand);
  if value >/ least then keep (value -/ num_1) (rand,lhand);;

(* Makes one atom of carries that have the same weight, and settles it. *)
let settle_together expansions form carries =
  let unit = abs_num(coefficient form (hd carries)) in
  let sum = rand(concl(INT_POLY_CONV(term_of_form(itlist (fun x -> x |-> coefficient form x // unit) carries undefined)))) in
  let name = name_atom sum (fun () -> interval range_of sum) in
  let total = rand(concl name) in
  add_equation total None (fun () -> AS_DIFFERENCE name);
  let definition::earlier = (!known).equations in
  settle_by_unwinding (definition::earlier @ expansions) total;
  (* From now on the sum stands in for one of its carries, which goes last. *)
  let carry = hd carries in
  let c = coefficient definition.form carry in
  let is_zero = CONV_RULE (LAND_CONV INT_POLY_CONV) (sum_of_zeros [c,definition.is_zero]) in
  known := {!known with equations = earlier @ [{remainder = carry; quotient = None; is_zero = is_zero;
                                                form = form_scale c definition.form}]};;

(* Leaves `congruent` nothing to do that it cannot. *)
let congruent a b n =
  let modulus = dest_intconst n in
  let matters form x = x <> `&1` &&
    (if modulus =/ num_0 then coefficient form x else mod_num (coefficient form x) modulus) <>/ num_0 in
  let eliminate equations form =
    rev_itlist (fun e form -> if matters form e.remainder then fst(cancel_by e e.remainder (form,[])) else form)
               equations form in
  let left = eliminate (!known).equations (form_of(rand(concl(INT_POLY_CONV(mk_binop `(-)` a b))))) in
  if not(exists (fun x -> is_product x && matters left x) (dom left)) then congruent a b n else
  let products = filter is_product (setify(flat(map (fun e -> dom e.form) (!known).equations))) in
  let expansions = filter (fun e -> coefficient e.form e.remainder =/ num_1) (map expansion_of products) in
  let left = eliminate expansions left in
  if exists (fun x -> is_product x && matters left x) (dom left) then failwith "the result is wrong: it misses a product";
  let quotients = rev(List.filter_map (fun e -> e.quotient) (!known).equations) in
  let open_carries() = filter (fun x -> matters left x && not(is_settled x)) quotients in
  let weight x = abs_num(coefficient left x) in
  let fellows x = filter (fun y -> weight y =/ weight x) (open_carries()) in
  do_list (fun x -> try settle_by_unwinding (!known).equations x with Failure _ -> ()) (open_carries());
  (match open_carries() with
     [] -> ()
   | x::_ -> try settle_together expansions left (fellows x) with Failure _ ->
             failwith "the result is wrong, or a carry that the code drops may be set");
  known := {!known with equations = (!known).equations @ expansions};
  congruent a b n;;
