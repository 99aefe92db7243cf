(* What our x86-64 instructions do, after volume 2 of Intel's manual. TRUSTED, and tested against
   a CPU. All operands are 64 bits wide, but for the byte that MOVZX loads.
   PF and AF are left out: nothing here can read them. *)

needs "trusted/isa/machine.ml";;

prioritize_int();;

(* The small definitions, gathered for evaluation. *)
let x86_definitions = ref [];;
let x86_define tm = x86_definitions := new_definition tm :: !x86_definitions;;

(* Registers 0 to 15 are rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi and r8 to r15. The last four below
   are not real: three hold an instruction's operands and result, and NOISE is explained below. *)
do_list x86_define
 [`RAX = 0`; `RDX = 2`; `RSP = 4`; `RSI = 6`; `RDI = 7`; `CF = 16`; `ZF = 17`; `SF = 18`; `OF = 19`;
  `FIRST = 20`; `SECOND = 21`; `RESULT = 22`; `NOISE = 23`];;

(* Only a vector instruction has a Broadcast: the same word of memory for each lane. *)
let x86_operand_INDUCT,x86_operand_RECURSION = define_type
 "x86_operand = Gpr num | Memory num expression | Immediate int | Broadcast num expression";;

(* The destination comes first. A condition is the four bits that encode it. *)
let x86_instruction_INDUCT,x86_instruction_RECURSION = define_type
 "x86_instruction =
    Xmov x86_operand x86_operand | Xlea num num expression | Xcmov num num x86_operand
  | Xadd x86_operand x86_operand | Xadc x86_operand x86_operand
  | Xsub x86_operand x86_operand | Xsbb x86_operand x86_operand
  | Xcmp x86_operand x86_operand | Xneg x86_operand
  | Xadcx num x86_operand | Xadox num x86_operand
  | Xand x86_operand x86_operand | Xxor x86_operand x86_operand | Xtest x86_operand x86_operand
  | Xshl x86_operand num | Xshr x86_operand num | Xsar x86_operand num | Xbtr x86_operand num
  | Xror x86_operand num | Xrorx num x86_operand num | Xandn num num x86_operand
  | Xbswap num | Xmovzx_byte num num expression
  | Xmul x86_operand | Xmulx num num x86_operand | Ximul num x86_operand x86_operand
  | Xjcc num int | Xcall int | Xret | Xjmp_to_next | Xendbr64";;

parse_as_infix("+++",(13,"right"));;
let then_statements = new_definition `(a:statement list) +++ b = APPEND a b`;;

let get_operand = new_recursive_definition x86_operand_RECURSION
 `get_operand t (Gpr r) = [Set t (Reg r)] /\
  get_operand t (Memory b e) = [Load t b e] /\
  get_operand t (Immediate x) = [Set t (Lit(x rem &2 pow 64))]`;;

(* The decoder never makes an immediate a destination. *)
let put_operand = new_recursive_definition x86_operand_RECURSION
 `put_operand (Gpr r) x = [Set r x] /\
  put_operand (Memory b e) x = [Store b e x] /\
  put_operand (Immediate i) x = []`;;

x86_define `get_operands a b = get_operand FIRST a +++ get_operand SECOND b`;;
x86_define `put_result d = put_operand d (Reg RESULT)`;;

(* An undefined flag takes the next bit of NOISE. Theorems hold for every integer that NOISE may
   start with, and so for every choice that a CPU may make. *)
x86_define `undefined_flag f = [Set f (Mod (Reg NOISE) 1); Set NOISE (Div (Reg NOISE) 1)]`;;

x86_define `is_zero x = IfZero x (Lit(&1)) (Lit(&0))`;;
x86_define `is_nonzero x = IfZero x (Lit(&0)) (Lit(&1))`;;
x86_define `top_bit r = Div (Reg r) 63`;;
x86_define `as_signed r = Minus (Reg r) (Times (Lit(&2 pow 64)) (top_bit r))`;;
x86_define `result_flags = [Set ZF (is_zero(Reg RESULT)); Set SF (top_bit RESULT)]`;;

(* `exact` combines two operands and a carry. A borrow makes the quotient -1. *)
x86_define
 `arithmetic exact carry_sign (carry:expression) =
     [Set RESULT (exact (Reg FIRST) (Reg SECOND) carry);
      Set OF (exact (as_signed FIRST) (as_signed SECOND) carry);
      Set CF (Times (Lit carry_sign) (Div (Reg RESULT) 64));
      Set RESULT (Mod (Reg RESULT) 64);
      Set OF (is_nonzero(Minus (Reg OF) (as_signed RESULT)))] +++ result_flags`;;
x86_define `addition = arithmetic (\a b c. Plus (Plus a b) c) (&1)`;;
x86_define `subtraction = arithmetic (\a b c. Minus (Minus a b) c) (-- &1)`;;

x86_define
 `add_with_flag f d a =
     get_operand SECOND a +++
     [Set RESULT (Plus (Plus (Reg d) (Reg SECOND)) (Reg f));
      Set d (Mod (Reg RESULT) 64); Set f (Div (Reg RESULT) 64)]`;;

x86_define
 `logic f =
     [Set RESULT (f (Reg FIRST) (Reg SECOND)); Set CF (Lit(&0)); Set OF (Lit(&0))] +++ result_flags`;;

(* For a count n from 1 to 63. CF is the last bit to leave. *)
x86_define
 `shift_by n d result last_bit overflow =
     get_operand FIRST d +++
     [Set RESULT result; Set CF (Mod (Div (Reg FIRST) last_bit) 1)] +++ result_flags +++
     (if n = 1 then [Set OF overflow] else undefined_flag OF) +++ put_result d`;;

x86_define
 `wide_product a b high low =
     get_operands a b +++
     [Set RESULT (Times (Reg FIRST) (Reg SECOND));
      Set low (Mod (Reg RESULT) 64); Set high (Div (Reg RESULT) 64)]`;;
x86_define
 `product_flags overflow =
     [Set CF (is_nonzero overflow); Set OF (Reg CF)] +++ undefined_flag ZF +++ undefined_flag SF`;;

(* The decoder accepts only C (2), Z (4), S (8) and their negations. *)
x86_define
 `condition_holds cc =
     let flag = Reg(if cc DIV 2 = 1 then CF else if cc DIV 2 = 2 then ZF else SF) in
     if cc MOD 2 = 0 then flag else is_zero flag`;;

(* Intel's BTR keeps ZF. That is left undefined here, so that no proof rests on AMD's doing the same.
   So is OF after a rotation by one. *)
let x86_meaning = new_recursive_definition x86_instruction_RECURSION
 `x86_meaning (Xmov d a) = (get_operand RESULT a +++ put_result d) /\
  x86_meaning (Xlea r base e) = [Set r (Mod (Plus (Reg base) e) 64)] /\
  x86_meaning (Xmovzx_byte r base e) = [LoadByte r base e] /\
  x86_meaning (Xbswap r) = [Set r (ByteSwap(Reg r))] /\
  x86_meaning (Xcmov cc r a) =
    (get_operand SECOND a +++ [Set r (IfZero (condition_holds cc) (Reg r) (Reg SECOND))]) /\

  x86_meaning (Xadd d a) = (get_operands d a +++ addition (Lit(&0)) +++ put_result d) /\
  x86_meaning (Xadc d a) = (get_operands d a +++ addition (Reg CF) +++ put_result d) /\
  x86_meaning (Xsub d a) = (get_operands d a +++ subtraction (Lit(&0)) +++ put_result d) /\
  x86_meaning (Xsbb d a) = (get_operands d a +++ subtraction (Reg CF) +++ put_result d) /\
  x86_meaning (Xcmp d a) = (get_operands d a +++ subtraction (Lit(&0))) /\
  x86_meaning (Xneg d) =
    (get_operands (Immediate(&0)) d +++ subtraction (Lit(&0)) +++ put_result d) /\
  x86_meaning (Xadcx r a) = add_with_flag CF r a /\
  x86_meaning (Xadox r a) = add_with_flag OF r a /\

  x86_meaning (Xand d a) = (get_operands d a +++ logic And +++ put_result d) /\
  x86_meaning (Xxor d a) = (get_operands d a +++ logic Xor +++ put_result d) /\
  x86_meaning (Xandn r inverted a) =
    (get_operands (Gpr inverted) a +++ logic (\x y. And (complement x) y) +++ put_result (Gpr r)) /\
  x86_meaning (Xtest d a) = (get_operands d a +++ logic And) /\

  x86_meaning (Xshl d n) =
    shift_by n d (Times (Lit(&2 pow n)) (Mod (Reg FIRST) (64 - n))) (64 - n)
             (is_nonzero(Minus (Reg SF) (Reg CF))) /\
  x86_meaning (Xshr d n) = shift_by n d (Div (Reg FIRST) n) (n - 1) (top_bit FIRST) /\
  x86_meaning (Xsar d n) =
    shift_by n d
      (Plus (Div (Reg FIRST) n) (Times (Lit(&2 pow 64 - &2 pow (64 - n))) (top_bit FIRST)))
      (n - 1) (Lit(&0)) /\
  x86_meaning (Xror d n) =
    (get_operand FIRST d +++ [Set RESULT (rotated (Reg FIRST) n); Set CF (top_bit RESULT)] +++
     undefined_flag OF +++ put_result d) /\
  x86_meaning (Xrorx r a n) = (get_operand FIRST a +++ [Set r (rotated (Reg FIRST) n)]) /\
  x86_meaning (Xbtr d n) =
    (get_operand FIRST d +++
     [Set CF (Mod (Div (Reg FIRST) n) 1);
      Set RESULT (Plus (Mod (Reg FIRST) n) (Times (Lit(&2 pow (n + 1))) (Div (Reg FIRST) (n + 1))))] +++
     undefined_flag OF +++ undefined_flag SF +++ undefined_flag ZF +++ put_result d) /\

  x86_meaning (Xmul a) = (wide_product (Gpr RAX) a RDX RAX +++ product_flags (Reg RDX)) /\
  x86_meaning (Xmulx high low a) = wide_product (Gpr RDX) a high low /\
  x86_meaning (Ximul r a b) =
    (get_operands a b +++ [Set r (Mod (Times (Reg FIRST) (Reg SECOND)) 64)] +++
     product_flags (Minus (Times (as_signed FIRST) (as_signed SECOND)) (as_signed r))) /\

  x86_meaning (Xjcc cc distance) = [Branch (condition_holds cc) distance] /\
  x86_meaning (Xcall distance) =
    [Link RESULT; Set RSP (Mod (Minus (Reg RSP) (Lit(&8))) 64);
     Store RSP (Lit(&0)) (Reg RESULT); Branch (Lit(&1)) distance] /\
  x86_meaning Xret =
    [Load RESULT RSP (Lit(&0)); Set RSP (Mod (Plus (Reg RSP) (Lit(&8))) 64); Jump(Reg RESULT)] /\
  x86_meaning Xjmp_to_next = [] /\
  x86_meaning Xendbr64 = []`;;
