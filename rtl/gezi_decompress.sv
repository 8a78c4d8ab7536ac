// Decompress (FIPS 203, equation 4.8) from the top bits, after 2 cycles. A whole 12-bit field is
// only reduced.
module gezi_decompress (
    input  logic        clk,
    input  logic        is_whole,
    input  logic [11:0] field,
    output logic [11:0] value
);
  logic [15:0] twelve_times, rest;
  logic [11:0] reduced;

  // q is 2^8 (12 + 1) + 1.
  always_ff @(posedge clk) begin
    twelve_times <= {14'(field) + {1'b0, field, 1'b0}, 2'b0};
    rest <= 16'(field) + {11'b0, {1'b0, field[11:8]} + 5'd8};
    reduced <= gezi_zq::lift({1'b0, field} - {1'b0, gezi_zq::Q});
    value <= is_whole ? reduced : 12'((twelve_times + rest) >> 4);
  end
endmodule
