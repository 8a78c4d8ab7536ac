// The seven layers of FIPS 203's Algorithm 9 or 10, in place in a gezi_banks whose words hold
// LANES = 1 or 2 neighbouring coefficients. A layer needs nothing from the last quarter of the one
// before until long after it is written, so the butterflies never wait.
module gezi_ntt_engine #(
    parameter int LANES = 1,
    parameter int BITS  = 9 - LANES  // of an address
) (
    input  logic                clk,
    input  logic                reset,
    input  logic                start,
    input  logic                inverse,  // holds from start until done
    output logic                done,
    output logic [    BITS-1:0] read_x,
    output logic [    BITS-1:0] read_y,
    input  logic [12*LANES-1:0] x,
    input  logic [12*LANES-1:0] y,
    output logic                writes,
    output logic [    BITS-1:0] write_x,
    output logic [    BITS-1:0] write_y,
    output logic [12*LANES-1:0] new_x,
    output logic [12*LANES-1:0] new_y
);
  logic [BITS-2:0] count, in_block;  // a mask of the bits of count that run within a block
  logic [6:0] k, late_k;
  logic [11:0] looked_up, twiddle;
  logic running, ends_block, wrote;

  assign ends_block = &(count | ~in_block);
  always_ff @(posedge clk) begin
    count <= running ? count + 1'b1 : '0;
    if (!running) begin
      in_block <= inverse ? (BITS - 1)'(2 - LANES) : '1;
      k <= inverse ? 7'd127 : 7'd1;
    end else begin
      if (&count) in_block <= inverse ? {in_block[BITS-3:0], 1'b1} : in_block >> 1;
      if (ends_block) k <= inverse ? k - 1'b1 : k + 1'b1;
    end
    running <= !reset && (start || running && !(ends_block && k == (inverse ? 7'd1 : 7'd127)));
    read_x <= {count & ~in_block, 1'b0} | {1'b0, count & in_block};
    read_y <= {count & ~in_block, 1'b0} | {1'b0, count & in_block} |
        {in_block, 1'b1} ^ {1'b0, in_block};
    twiddle <= looked_up;
    wrote <= writes && !reset;
  end

  gezi_delay #(7, 2) until_read (.clk, .reset(1'b0), .enable(1'b1), .in(k), .out(late_k));
  gezi_twiddles twiddles (.inverse, .index(late_k), .twiddle(looked_up));

  for (genvar i = 0; i < LANES; i++) begin : lane
    logic [11:0] x_out, y_out;

    gezi_butterfly butterfly (
        .clk, .enable(1'b1), .inverse, .x(x[12*i+:12]), .y(y[12*i+:12]), .twiddle, .x_out, .y_out);
    always_ff @(posedge clk) {new_x[12*i+:12], new_y[12*i+:12]} <= {x_out, y_out};
  end

  gezi_delay #(2 * BITS, 8) addresses (
      .clk, .reset(1'b0), .enable(1'b1), .in({read_x, read_y}), .out({write_x, write_y}));
  gezi_delay #(1, 9) tokens (.clk, .reset, .enable(1'b1), .in(running), .out(writes));
  assign done = wrote && !writes;
endmodule
