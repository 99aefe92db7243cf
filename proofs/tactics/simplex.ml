(* Finds why linear equations have no solution within given bounds, by the general simplex method
   with Bland's rule (Dutertre and de Moura, "A fast linear-arithmetic solver for DPLL(T)").
   Nothing here touches the logic: the caller checks the answer. *)

(* A linear form maps variables to their nonzero coefficients. *)
let form_add a b = combine (+/) (fun c -> c =/ num_0) a b;;
let form_scale c form = if c =/ num_0 then undefined else mapf (fun x -> c */ x) form;;
let coefficient form x = tryapplyd form x num_0;;

(* Each equation is a variable of its own, and a form that equals zero. Variables are numbered from
   0, and `bounds` gives the ends of each. The answer has a multiplier for each equation, such that
   their sum cannot be zero within the bounds. *)
let find_conflict (bounds:int->num*num) equations =
  let eliminate (x,row) form = form_add form (form_scale (minus_num(coefficient form x)) row) in
  let pivot x row rows =
    let solved = x,form_scale (num_1 // coefficient row x) row in
    sort (fun (a,_) (b,_) -> a < b) (solved::map (fun (y,form) -> y,eliminate solved form) rows) in
  (* Equation i also carries the variable -1 - i, which is zero, to record how it gets used. *)
  let bounds x = if x < 0 then num_0,num_0 else bounds x in
  let numbered = zip (0--(length equations - 1)) equations in
  let start = rev_itlist (fun (i,(x,form)) rows ->
    pivot x (itlist eliminate rows ((-1 - i |-> num_1) form)) rows) numbered [] in
  let rec search rows values =
    let value x = tryapplyd values x (snd(bounds x)) in
    let solution (x,row) = foldl (fun sum y c -> if y = x then sum else sum -/ c */ value y) num_0 row in
    let violated (x,row) = let v = solution (x,row) and low,high = bounds x in v </ low || v >/ high in
    match List.find_opt violated rows with
      None -> None
    | Some(x,row) ->
        let low,high = bounds x in
        let too_low = solution (x,row) </ low in
        let helps (y,c) =
          y <> x && if too_low = (c </ num_0) then value y </ snd(bounds y) else value y >/ fst(bounds y) in
        match List.find_opt helps (graph row) with
          None -> Some(map (fun (i,_) -> coefficient row (-1 - i)) numbered)
        | Some(y,_) -> search (pivot y row (filter (fun (z,_) -> z <> x) rows))
                              ((x |-> (if too_low then low else high)) values) in
  search start undefined;;
