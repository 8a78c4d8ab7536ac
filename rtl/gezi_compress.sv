// Compress (FIPS 203, equation 4.7) into the top bits, after 6 cycles. 12 bits pass unchanged.
module gezi_compress (
    input  logic        clk,
    input  logic        enable,
    input  logic [ 3:0] bits,
    input  logic [11:0] value,
    output logic [11:0] field
);
  logic [11:0] factor, half, remainder, quotient;

  // With r = 2^12 x mod q, the quotient (2^12 x - r) / q is -769 r modulo 2^12, as 769 q is 1.
  gezi_multiply multiply (.clk, .enable, .a(value), .b(factor), .product(remainder));

  always_ff @(posedge clk) begin
    factor <= bits == 4'd12 ? 12'd1 : 12'(4096 - 3329);
    half   <= 12'h800 >> bits;
    if (enable) begin
      quotient <= bits == 4'd12 ? remainder :
          remainder + {remainder[3:0] + {remainder[2:0], 1'b0}, 8'b0};
      field <= bits == 4'd12 ? quotient : half - quotient;
    end
  end
endmodule
