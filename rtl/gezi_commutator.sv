// Exchanges the lane of each value with bit LOG of its time, in 2^LOG cycles. Valid values come in
// unbroken runs of a multiple of 2^(LOG + 1).
module gezi_commutator #(
    parameter int LOG = 0
) (
    input  logic        clk,
    input  logic        reset,
    input  logic        enable,
    input  logic        in_valid,
    input  logic [23:0] in,
    output logic        out_valid,
    output logic [23:0] out
);
  logic [LOG:0] count;
  logic [11:0] late;

  always_ff @(posedge clk)
    if (reset) count <= '0;
    else if (enable && in_valid) count <= count + 1'b1;

  gezi_delay #(12, 2 ** LOG) high (.clk, .reset(1'b0), .enable, .in(in[23:12]), .out(late));
  gezi_delay #(12, 2 ** LOG) low (
      .clk, .reset(1'b0), .enable, .in(count[LOG] ? late : in[11:0]), .out(out[11:0]));
  gezi_delay #(1, 2 ** LOG) tokens (.clk, .reset, .enable, .in(in_valid), .out(out_valid));
  assign out[23:12] = count[LOG] ? in[11:0] : late;
endmodule
