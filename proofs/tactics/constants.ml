(* The values of the vectors that follow the points in the table. *)

needs "slots/table.ml";;
needs "tactics/intervals.ml";;

let first_constant = 3 * 1073;;

let continues_as = new_definition
 `continues_as n (l:num list) rest <=> !i. EL (n + i) l = EL i rest`;;

let CONTINUES_FURTHER = prove
 (`continues_as n l (CONS x rest) ==> n + 1 = next ==> EL n l = x /\ continues_as next l rest`,
  REWRITE_TAC[continues_as] THEN DISCH_TAC THEN DISCH_THEN(SUBST1_TAC o SYM) THEN CONJ_TAC THENL
   [POP_ASSUM(MP_TAC o SPEC `0`) THEN REWRITE_TAC[ADD_0; EL; HD];
    ASM_REWRITE_TAC[ARITH_RULE `(n + 1) + i = n + SUC i`; EL; TL]]);;

(* |- EL n table_elements = x, for each n from first_constant on. *)
let constant_elements =
  let rec walk n th =
    if not(is_cons(rand(concl th))) then [] else
    let x,rest = dest_cons(rand(concl th)) in
    let step = INST [mk_small_numeral n,`n:num`; mk_small_numeral(n + 1),`next:num`; x,`x:num`;
                     rest,`rest:num list`; `table_elements`,`l:num list`] CONTINUES_FURTHER in
    let th = MP step th in
    let element,further = CONJ_PAIR(MP th (NUM_ADD_CONV(lhand(lhand(concl th))))) in
    (if n < first_constant then I else fun later -> element::later) (walk (n + 1) further) in
  let whole = prove(`continues_as 0 table_elements table_elements`,REWRITE_TAC[continues_as; ADD]) in
  walk 0 (CONV_RULE (RAND_CONV(K table_elements)) whole);;

(* |- between c c word, if the word is part of a constant. *)
let constant_range = memoize_term (fun word -> match word with
    Comb(Comb(Comb(_,Const("table",_)),i),_) when dest_small_numeral i >= 4 * first_constant ->
      let element = el (dest_small_numeral i / 4 - first_constant) constant_elements in
      let th = (REWR_CONV VALUE_1 THENC EVALUATION_CONV [table; element]) word in
      CONV_RULE (RAND_CONV(K(SYM th))) (SPEC (rand(concl th)) BETWEEN_ITSELF)
  | _ -> failwith "constant_range");;
