// Pair `index` of MultiplyNTTs (FIPS 203, Algorithm 11) after 9 cycles, by Karatsuba's four
// multiplications. A pair has its even coefficient in the low half.
module gezi_pair_product (
    input  logic        clk,
    input  logic [ 6:0] index,
    input  logic [23:0] a,
    input  logic [23:0] b,
    output logic [23:0] product
);
  logic [11:0] evens, odds, a_sum, b_sum, sums, both, crossed, zeta, gamma, wrapped, late_evens;
  logic [11:0] looked_up, even, odd;
  logic [6:0] late_index;
  logic negates;

  gezi_multiply of_evens (.clk, .enable(1'b1), .a(a[11:0]), .b(b[11:0]), .product(evens));
  gezi_multiply of_odds (.clk, .enable(1'b1), .a(a[23:12]), .b(b[23:12]), .product(odds));
  gezi_multiply of_sums (.clk, .enable(1'b1), .a(a_sum), .b(b_sum), .product(sums));
  gezi_multiply by_gamma (.clk, .enable(1'b1), .a(odds), .b(gamma), .product(wrapped));

  // Neighbouring pairs have opposite gammas, which are the last layer's twiddles.
  gezi_delay #(7, 2) until_gamma (.clk, .reset(1'b0), .enable(1'b1), .in(index), .out(late_index));
  gezi_twiddles gammas (.inverse(1'b0), .index({1'b1, late_index[6:1]}), .twiddle(looked_up));

  gezi_delay #(12, 4) until_wrapped (
      .clk, .reset(1'b0), .enable(1'b1), .in(evens), .out(late_evens));
  gezi_delay #(12, 3) until_done (.clk, .reset(1'b0), .enable(1'b1), .in(crossed), .out(odd));

  assign product = {odd, even};
  always_ff @(posedge clk) begin
    a_sum <= gezi_zq::add(a[11:0], a[23:12]);
    b_sum <= gezi_zq::add(b[11:0], b[23:12]);
    {zeta, negates} <= {looked_up, late_index[0]};
    gamma <= negates ? gezi_zq::Q - zeta : zeta;
    both <= gezi_zq::add(evens, odds);
    crossed <= gezi_zq::sub(sums, both);
    even <= gezi_zq::add(late_evens, wrapped);
  end
endmodule
