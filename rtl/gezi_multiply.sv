// a b modulo 3329 after 4 cycles, with one DSP and Barrett reduction by shifts and additions.
module gezi_multiply (
    input  logic        clk,
    input  logic        enable,
    input  logic [11:0] a,
    input  logic [11:0] b,
    output logic [11:0] product
);
  logic [23:0] whole;
  logic [13:0] five_fourths, estimate;
  logic [12:0] low, less_quotient, remainder;
  logic [11:0] quotient;
  logic [4:0] thirteen_times;

  // 2^12 / q is nearly 5/4 times 63/64. The 2 puts the remainder in [-q, q).
  assign five_fourths = whole[23:10] + {2'b0, whole[23:12]};
  assign estimate = five_fourths - (five_fourths >> 6) + 14'd2;

  // q is 13 * 2^8 + 1, and only 13 bits of the remainder matter.
  assign less_quotient = low - {1'b0, quotient};
  assign thirteen_times = {quotient[4:2] + quotient[2:0] + {quotient[1:0], 1'b0}, quotient[1:0]};

  always_ff @(posedge clk)
    if (enable) begin
      whole <= a * b;
      low <= whole[12:0];
      quotient <= 12'(estimate >> 2);
      remainder <= {less_quotient[12:8] - thirteen_times, less_quotient[7:0]};
      product <= gezi_zq::lift(remainder);
    end
endmodule
