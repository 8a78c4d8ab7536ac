// ByteDecode (FIPS 203, Algorithm 6) from 32-bit words. A cycle in which `step` is high gives two
// fields 3 cycles later, each in the top bits of its half. It takes `word` if needs_word.
module gezi_unpack (
    input  logic        clk,
    input  logic        reset,
    input  logic [ 3:0] bits,        // holds for a whole polynomial
    input  logic        step,
    output logic        needs_word,
    input  logic [31:0] word,
    output logic [23:0] fields
);
  logic [63:0] window;
  logic [23:0] both;
  logic [11:0] mask;
  logic [3:0] left, after;  // unread pairs of bits at the top of the window

  assign after = left - bits;
  always_ff @(posedge clk) begin
    if (reset) {window, left, needs_word} <= 69'b1;
    else if (step) begin
      if (needs_word) window <= {word, window[63:32]};
      left <= after;
      needs_word <= after < bits;
    end
    both <= 24'((window << {left, 1'b0}) >> 40);
    mask <= ~(12'hFFF >> bits);
    fields <= {both[23:12], 12'((both << bits) >> 12)} & {mask, mask};
  end
endmodule
