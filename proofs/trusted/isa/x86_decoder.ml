(* From bytes to our x86-64 instructions. TRUSTED, and tested against a CPU. All else gives NONE.

   Each parser takes the bytes l and a continuation k, which gets what was read and the rest.
   `cpu` lists the extensions that may be used. *)

needs "trusted/spec/words.ml";;
needs "trusted/isa/x86_vectors.ml";;

prioritize_int();;

new_type_abbrev("x86_decoded",`:(statement list # num list)option`);;

let x86_extension_INDUCT,x86_extension_RECURSION = define_type
 "x86_extension = BMI1 | BMI2 | ADX | AVX2 | AVX512F | AVX512VL | AVX512DQ | AVX512IFMA";;

x86_define `with_extension (e:x86_extension) cpu x :x86_decoded = if MEM e cpu then x else NONE`;;

x86_define `bits_of (b:num) low width = (b DIV 2 EXP low) MOD 2 EXP width`;;
x86_define `accept instruction l :x86_decoded = SOME(x86_meaning instruction,l)`;;

x86_define `next_byte (l:num list) k :x86_decoded = k (HD l) (TL l)`;;
x86_define `unsigned16 l k = next_byte l (\a l. next_byte l (\b. k (&(a + 256 * b):int)))`;;
x86_define `unsigned32 l k = unsigned16 l (\a l. unsigned16 l (\b. k (a + &65536 * b)))`;;
x86_define `unsigned64 l k = unsigned32 l (\a l. unsigned32 l (\b. k (a + &4294967296 * b)))`;;
x86_define `signed8 l k = next_byte l (\a. k (signed 8 (&a)))`;;
x86_define `signed32 l k = unsigned32 l (\a. k (signed 32 a))`;;

(* With mod = 0, base 5 means an absolute or RIP-relative address. A one-byte displacement counts in
   units, which are bytes except after EVEX. *)
x86_define
 `displacement (unit:num) mode (b:num) l k =
     if mode = 1 then signed8 l (\d. k (&unit * d)) else if mode = 2 then signed32 l k
     else if b MOD 8 = 5 then NONE else k (&0) l`;;

(* k gets the base and the offset. *)
x86_define
 `memory_operand unit rex modrm l k =
     let mode = bits_of modrm 6 2 in
     if bits_of modrm 0 3 = 4 then next_byte l (\sib l.
       let b = bits_of sib 0 3 + 8 * bits_of rex 0 1 in
       let i = bits_of sib 3 3 + 8 * bits_of rex 1 1 in
       displacement unit mode b l (\d. k b
         (if i = 4 then Lit d else Plus (Times (Lit(&2 pow bits_of sib 6 2)) (Reg i)) (Lit d))))
     else
       let b = bits_of modrm 0 3 + 8 * bits_of rex 0 1 in
       displacement unit mode b l (\d. k b (Lit d))`;;

(* k gets the reg field and the r/m operand. *)
x86_define
 `operands rex l k = next_byte l (\modrm l.
     let reg = bits_of modrm 3 3 + 8 * bits_of rex 2 1 in
     if bits_of modrm 6 2 = 3 then k reg (Gpr(bits_of modrm 0 3 + 8 * bits_of rex 0 1)) l
     else memory_operand 1 rex modrm l (\b e. k reg (Memory b e)))`;;

(* For an instruction whose ModRM byte must name memory. k gets the reg field, the base and the offset. *)
x86_define
 `memory_form rex l k = next_byte l (\modrm l.
     if bits_of modrm 6 2 = 3 then NONE
     else memory_operand 1 rex modrm l (k (bits_of modrm 3 3 + 8 * bits_of rex 2 1)))`;;

x86_define `known_condition cc <=> cc DIV 2 = 1 \/ cc DIV 2 = 2 \/ cc DIV 2 = 4`;;

x86_define
 `alu (op:num) d a l =
     if op = 0 then accept (Xadd d a) l else if op = 2 then accept (Xadc d a) l
     else if op = 3 then accept (Xsbb d a) l else if op = 4 then accept (Xand d a) l
     else if op = 5 then accept (Xsub d a) l else if op = 6 then accept (Xxor d a) l
     else if op = 7 then accept (Xcmp d a) l else NONE`;;

x86_define
 `shift_group (op:num) d n l =
     if n = 0 \/ 63 < n then NONE
     else if op = 1 then accept (Xror d n) l
     else if op = 4 then accept (Xshl d n) l else if op = 5 then accept (Xshr d n) l
     else if op = 7 then accept (Xsar d n) l else NONE`;;

(* After REX.W and 0F. *)
x86_define
 `wide_escape rex l = next_byte l (\op l.
     if op DIV 8 = 0x19 then accept (Xbswap(op MOD 8 + 8 * bits_of rex 0 1)) l
     else if op = 0xb6 then memory_form rex l (\reg b e. accept (Xmovzx_byte reg b e))
     else operands rex l (\reg rm l.
     if op DIV 16 = 4 /\ known_condition (op MOD 16) then accept (Xcmov (op MOD 16) reg rm) l
     else if op = 0xaf then accept (Ximul reg (Gpr reg) rm) l
     else if op = 0xba /\ reg = 6
     then next_byte l (\n l. if n < 64 then accept (Xbtr rm n) l else NONE)
     else NONE))`;;

(* After REX.W, for an opcode with a ModRM byte. *)
x86_define
 `wide_modrm (op:num) reg rm l =
     if op = 0x8b then accept (Xmov (Gpr reg) rm) l
     else if op = 0x89 then accept (Xmov rm (Gpr reg)) l
     else if op < 0x40 /\ op MOD 8 = 1 then alu (op DIV 8) rm (Gpr reg) l
     else if op < 0x40 /\ op MOD 8 = 3 then alu (op DIV 8) (Gpr reg) rm l
     else if op = 0x85 then accept (Xtest rm (Gpr reg)) l
     else if op = 0x83 then signed8 l (\x. alu reg rm (Immediate x))
     else if op = 0x81 then signed32 l (\x. alu reg rm (Immediate x))
     else if op = 0xc7 /\ reg = 0 then signed32 l (\x. accept (Xmov rm (Immediate x)))
     else if op = 0x6b then signed8 l (\x. accept (Ximul reg rm (Immediate x)))
     else if op = 0x69 then signed32 l (\x. accept (Ximul reg rm (Immediate x)))
     else if op = 0xc1 then next_byte l (shift_group reg rm)
     else if op = 0xd1 then shift_group reg rm 1 l
     else if op = 0xf7 /\ reg = 0 then signed32 l (\x. accept (Xtest rm (Immediate x)))
     else if op = 0xf7 /\ reg = 3 then accept (Xneg rm) l
     else if op = 0xf7 /\ reg = 4 then accept (Xmul rm) l
     else NONE`;;

(* After REX.W. *)
x86_define
 `wide_opcode rex l = next_byte l (\op l.
     if op = 0x0f then wide_escape rex l
     else if op < 0x40 /\ op MOD 8 = 5 then signed32 l (\x. alu (op DIV 8) (Gpr RAX) (Immediate x))
     else if op DIV 8 = 0x17
     then unsigned64 l (\x. accept (Xmov (Gpr(op MOD 8 + 8 * bits_of rex 0 1)) (Immediate x)))
     else if op = 0x8d then memory_form rex l (\reg b e. accept (Xlea reg b e))
     else operands rex l (wide_modrm op))`;;

(* Two 32-bit forms, which act as 64-bit ones: MOV of a constant, and XOR of a register with itself. *)
x86_define
 `narrow_opcode rex op l =
     if op DIV 8 = 0x17
     then unsigned32 l (\x. accept (Xmov (Gpr(op MOD 8 + 8 * bits_of rex 0 1)) (Immediate x)))
     else if op = 0x31 then operands rex l (\reg rm l.
       if rm = Gpr reg then accept (Xxor rm rm) l else NONE)
     else NONE`;;

(* After 66 or F3. *)
x86_define
 `prefixed_opcode cpu prefix l = next_byte l (\a l. next_byte l (\b l. next_byte l (\c l.
     if prefix = 0xf3 /\ a = 0x0f /\ b = 0x1e /\ c = 0xfa then accept Xendbr64 l
     else if a DIV 8 = 9 /\ b = 0x0f /\ c = 0x38 then next_byte l (\op l. operands a l (\reg rm l.
       if op = 0xf6
       then with_extension ADX cpu (accept (if prefix = 0x66 then Xadcx reg rm else Xadox reg rm) l)
       else NONE))
     else NONE)))`;;

(* On n lanes. *)
x86_define
 `accept_lanes cpu n instruction l :x86_decoded =
     let statements = x86_vector_meaning n instruction in
     SOME((if n = 4 /\ MEM AVX512F cpu then statements +++ upper_cleared statements else statements),l)`;;

(* 66.0F after VEX or EVEX, with the register v that either names. *)
x86_define
 `packed_opcode accept_vector (op:num) reg v rm (l:num list) :x86_decoded =
     if op = 0xd4 then accept_vector (Vpaddq reg v rm) l
     else if op = 0xfb then accept_vector (Vpsubq reg v rm) l
     else if op = 0xf4 then accept_vector (Vpmuludq reg v rm) l
     else if op = 0xdb then accept_vector (Vpand reg v rm) l
     else if op = 0xef then accept_vector (Vpxor reg v rm) l
     else NONE`;;

(* Their opcode 73, where the reg field says which way to shift register a into v. *)
x86_define
 `packed_shift accept_vector v (reg:num) a l = next_byte l (\c l.
     if 63 < c then NONE else if reg = 2 then accept_vector (Vpsrlq v a c) l
     else if reg = 6 then accept_vector (Vpsllq v a c) l else NONE)`;;

(* An instruction whose ModRM byte must name a register. *)
x86_define
 `register_form rex l k = next_byte l (\modrm l.
     if bits_of modrm 6 2 = 3
     then k (bits_of modrm 3 3 + 8 * bits_of rex 2 1) (bits_of modrm 0 3 + 8 * bits_of rex 0 1) l
     else NONE)`;;

(* After a VEX prefix: its R, X and B as in REX, its opcode map, its W, and its last byte, which has
   a register (inverted), the length and the implied prefix. `form` is the map, length and prefix.
   Every CPU with AVX2 has AVX. *)
x86_define
 `vex_opcode cpu rex map (w:num) last l = next_byte l (\op l.
     let v = 15 - bits_of last 3 4 in
     let accept_vector = accept_lanes cpu 4 in
     let form = 0x100 * map + 0x10 * bits_of last 2 1 + bits_of last 0 2 in
     if form = 0x203 /\ w = 1 /\ op = 0xf6
     then with_extension BMI2 cpu (operands rex l (\reg rm. accept (Xmulx reg v rm)))
     else if form = 0x303 /\ w = 1 /\ v = 0 /\ op = 0xf0
     then with_extension BMI2 cpu (operands rex l (\reg rm l. next_byte l (\n l.
       if n < 64 then accept (Xrorx reg rm n) l else NONE)))
     else if form = 0x200 /\ w = 1 /\ op = 0xf2
     then with_extension BMI1 cpu (operands rex l (\reg rm. accept (Xandn reg v rm)))
     else if ~MEM AVX2 cpu then NONE
     else if form = 0x111 /\ op = 0x73 then register_form rex l (packed_shift accept_vector v)
     else if (form = 0x111 \/ form = 0x101) /\ v = 0 /\ op = 0x70 then register_form rex l (\reg a l.
       next_byte l (\x l.
         if ~(x = 0x4e \/ x = 0xee) then NONE else accept_vector
           ((if form = 0x111 then Vpshufd else Vpshufd128) reg a (bits_of x 1 1) (bits_of x 5 1)) l))
     else if form = 0x111 /\ op = 0x6c then operands rex l (\reg rm. accept_vector (Vpunpcklqdq reg v rm))
     else if form = 0x111 /\ op = 0x6d then operands rex l (\reg rm. accept_vector (Vpunpckhqdq reg v rm))
     else if form = 0x111 then operands rex l (\reg. packed_opcode accept_vector op reg v)
     else if form = 0x112 /\ v = 0 /\ op = 0x6f
     then operands rex l (\reg rm. accept_vector (Vmovdqu (Gpr reg) rm))
     else if form = 0x112 /\ v = 0 /\ op = 0x7f
     then operands rex l (\reg rm. accept_vector (Vmovdqu rm (Gpr reg)))
     else if form = 0x211 /\ op = 0x29 then operands rex l (\reg rm. accept_vector (Vpcmpeqq reg v rm))
     else if form = 0x211 /\ w = 0 /\ v = 0 /\ op = 0x59
     then operands rex l (\reg rm. accept_vector (Vpbroadcastq reg rm))
     else if form = 0x211 /\ w = 0 /\ op = 0x36 then operands rex l (\reg rm. accept_vector (Vpermd reg v rm))
     else if form = 0x211 /\ w = 0 /\ v = 0 /\ op = 0x5a
     then memory_form rex l (\reg b e. accept_vector (Vbroadcasti128 reg (Memory b e)))
     else if form = 0x113 /\ v = 0 /\ op = 0x12 then operands rex l (\reg rm. accept_vector (Vmovddup reg rm))
     else if form = 0x311 /\ w = 1 /\ v = 0 /\ op = 0x00
     then operands rex l (\reg rm l. next_byte l (\x. accept_vector (Vpermq reg rm x)))
     else if form = 0x311 /\ w = 0 /\ op = 0x02 then operands rex l (\reg rm l. next_byte l (\x l.
       if x = 0x0f then accept_vector (Vpblendd reg v rm x) l else NONE))
     else if form = 0x311 /\ op = 0x0f then operands rex l (\reg rm l. next_byte l (\x l.
       if x = 8 then accept_vector (Vpalignr8 reg v rm) l else NONE))
     else if form = 0x311 /\ w = 0 /\ op = 0x46 then operands rex l (\reg rm l. next_byte l (\x l.
       if bits_of x 2 2 = 0 /\ bits_of x 6 2 = 0
       then accept_vector (Vperm2i128 reg v rm (bits_of x 0 2) (bits_of x 4 2)) l else NONE))
     else if form = 0x110 /\ v = 0 /\ op = 0x77 then accept_vector Vzeroall l
     else if form = 0x110 /\ w = 0 /\ op = 0x47 then register_form rex l (\reg a l.
       if reg < 8 /\ a = v /\ v < 8 then with_extension AVX512F cpu (accept_vector (Kxorw_itself reg) l) else NONE)
     else if form = 0x100 /\ v = 0 /\ op = 0xae then next_byte l (\modrm l.
       if bits_of modrm 6 2 = 3 \/ ~(bits_of modrm 4 2 = 1) \/ bits_of rex 2 1 = 1 then NONE
       else memory_operand 1 rex modrm l (\b e.
         accept_vector (if bits_of modrm 3 1 = 0 then Vldmxcsr b e else Vstmxcsr b e)))
     else NONE)`;;

(* After an EVEX prefix, on n lanes, where the operands are registers or whole vectors in memory or a
   Broadcast. `form` is the implied prefix, the opcode map and the opcode. *)
x86_define
 `evex_arithmetic cpu n (form:num) v reg rm l =
     let accept_vector = accept_lanes cpu n in
     if form DIV 0x100 = 0x11 then packed_opcode accept_vector (form MOD 0x100) reg v rm l
     else if form = 0x1229 /\ reg < 8 then accept_vector (Vpcmpeqq_mask reg v rm) l
     else if form = 0x1240 then with_extension AVX512DQ cpu (accept_vector (Vpmullq reg v rm) l)
     else if form = 0x12b4 then with_extension AVX512IFMA cpu (accept_vector (Vpmadd52luq reg v rm) l)
     else if form = 0x12b5 then with_extension AVX512IFMA cpu (accept_vector (Vpmadd52huq reg v rm) l)
     else if form = 0x1325 then next_byte l (\table l.
       if table = 0x96 then accept_vector (Vpternlogq_xor reg v rm) l
       else if table = 0x78 then accept_vector (Vpternlogq_xor_and reg v rm) l else NONE)
     else NONE`;;

(* The same, where ModRM names the register a. *)
x86_define
 `evex_on_register cpu n (form:num) v reg a l =
     let accept_vector = accept_lanes cpu n in
     if form = 0x1173 then packed_shift accept_vector v reg a l
     else if form = 0x1172 then next_byte l (\c l.
       if reg = 0 /\ c < 64 then accept_vector (Vprorq v a c) l else NONE)
     else if form = 0x1303 /\ v = a then next_byte l (\c. accept_vector (Valignq_itself reg a c))
     else if form = 0x2238 /\ v = 0 /\ a < 8 then with_extension AVX512DQ cpu (accept_vector (Vpmovm2q reg a) l)
     else evex_arithmetic cpu n form v reg (Gpr a) l`;;

(* And where it names memory. `memory` reads that operand, given the unit of its displacement. *)
x86_define
 `evex_on_memory cpu n (form:num) v reg is_broadcast memory :x86_decoded =
     let accept_vector = accept_lanes cpu n in
     if is_broadcast then memory 8 (\b e. evex_arithmetic cpu n form v reg (Broadcast b e))
     else if form = 0x1259 /\ v = 0 then memory 8 (\b e. accept_vector (Vpbroadcastq reg (Memory b e)))
     else memory (8 * n) (\b e.
       if form = 0x216f /\ v = 0 then accept_vector (Vmovdqu (Gpr reg) (Memory b e))
       else if form = 0x217f /\ v = 0 then accept_vector (Vmovdqu (Memory b e) (Gpr reg))
       else evex_arithmetic cpu n form v reg (Memory b e))`;;

(* After 62, with W1 and no mask. Its bytes are these, with the registers' bits inverted:

     x = R X B R' 0 map      y = W v 1 prefix      z = zeroing length broadcast V' mask

   R' and V' are the fifth bits of reg and v, and X is that of a register in r/m. *)
x86_define
 `evex_opcode cpu l = next_byte l (\x l. next_byte l (\y l. next_byte l (\z l. next_byte l (\op l.
   next_byte l (\modrm l.
     let rex = 7 - bits_of x 5 3 in
     let reg = bits_of modrm 3 3 + 8 * bits_of rex 2 1 + 16 * (1 - bits_of x 4 1) in
     let v = (15 - bits_of y 3 4) + 16 * (1 - bits_of z 3 1) in
     let form = 0x1000 * bits_of y 0 2 + 0x100 * bits_of x 0 4 + op in
     let n = 4 * bits_of z 5 3 in
     if ~(MEM AVX512F cpu /\ (n = 8 \/ n = 4 /\ MEM AVX512VL cpu) /\
          bits_of y 7 1 = 1 /\ bits_of y 2 1 = 1 /\ bits_of z 0 3 = 0) then NONE
     else if bits_of modrm 6 2 < 3
     then evex_on_memory cpu n form v reg (bits_of z 4 1 = 1) (\unit. memory_operand unit rex modrm l)
     else if bits_of z 4 1 = 1 then NONE
     else evex_on_register cpu n form v reg (bits_of modrm 0 3 + 8 * bits_of rex 0 2) l)))))`;;

x86_define
 `x86_decoder cpu l = next_byte l (\b l.
     if b DIV 8 = 9 then wide_opcode b l
     else if b DIV 8 = 8 then next_byte l (narrow_opcode b)
     else if b = 0xc4 then next_byte l (\x l. next_byte l (\y.
       vex_opcode cpu (7 - bits_of x 5 3) (bits_of x 0 5) (bits_of y 7 1) y))
     else if b = 0xc5 then next_byte l (\y. vex_opcode cpu (4 - 4 * bits_of y 7 1) 1 0 y)
     else if b = 0x62 then evex_opcode cpu l
     else if b = 0x66 \/ b = 0xf3 then prefixed_opcode cpu b l
     else if b = 0xe8 then signed32 l (\d. accept (Xcall d))
     else if b = 0xc3 then accept Xret l
     else if b = 0xeb then next_byte l (\d l. if d = 0 then accept Xjmp_to_next l else NONE)
     else if b DIV 16 = 7 /\ known_condition (b MOD 16)
     then signed8 l (\d. accept (Xjcc (b MOD 16) d))
     else if b = 0x0f then next_byte l (\op l.
       if op DIV 16 = 8 /\ known_condition (op MOD 16)
       then signed32 l (\d. accept (Xjcc (op MOD 16) d))
       else if op = 0xae then next_byte l (\x l. if x = 0xe8 then accept_lanes cpu 4 Lfence l else NONE)
       else NONE)
     else narrow_opcode 0 b l)`;;
