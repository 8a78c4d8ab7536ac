// One sample of SamplePolyCBD (FIPS 203, Algorithm 8) modulo 3329, from 6 bits or for eta = 2 the
// top 4. It has no register, so it gives a sample in each cycle.
module gezi_binomial (
    input  logic        eta_is_3,
    input  logic [ 5:0] bits,
    output logic [11:0] sample
);
  function automatic logic [12:0] ones(input logic [2:0] of);
    ones = {11'b0, of[0] & of[1] | of[2] & (of[0] | of[1]), ^of};
  endfunction

  logic [2:0] plus, minus;

  assign {minus, plus} = eta_is_3 ? bits : {1'b0, bits[5:4], 1'b0, bits[3:2]};
  assign sample = gezi_zq::lift(ones(plus) - ones(minus));
endmodule
