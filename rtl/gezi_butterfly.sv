// (x + z y, x - z y), or for the inverse ((x + y) / 2, z (y - x)), after 5 cycles. The outputs
// still pass an adder, and so do the inverse's inputs. `inverse` holds while values are inside.
module gezi_butterfly (
    input  logic        clk,
    input  logic        enable,
    input  logic        inverse,
    input  logic [11:0] x,
    input  logic [11:0] y,
    input  logic [11:0] twiddle,
    output logic [11:0] x_out,
    output logic [11:0] y_out
);
  logic [11:0] first, factor, z, kept, product;

  always_ff @(posedge clk)
    if (enable) begin
      first <= inverse ? gezi_zq::add(x, y) : x;
      factor <= inverse ? gezi_zq::sub(y, x) : y;
      z <= twiddle;
    end

  gezi_multiply multiply (.clk, .enable, .a(factor), .b(z), .product);
  gezi_delay #(12, 4) beside (
      .clk, .reset(1'b0), .enable, .in(inverse ? gezi_zq::halve(first) : first), .out(kept));

  assign x_out = inverse ? kept : gezi_zq::add(kept, product);
  assign y_out = inverse ? product : gezi_zq::sub(kept, product);
endmodule
