// Every core behind the processor's ports, so that one model serves the tests and the benchmark.
// Only the chosen core gets a clock. model.py names the numbers.
module rtl_top (
    input  logic        clk,
    input  logic        reset,
    input  logic [ 2:0] core,
    input  logic        register_write,
    input  logic [ 1:0] register_address,
    input  logic [31:0] register_in,
    output logic [31:0] register_out,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [31:0] in_data,
    input  logic        in_last,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [31:0] out_data,
    output logic        out_last,
    output logic        moves_data      // the processor only loads or unloads
);
  logic [7:0] clocks, ready, valid;
  logic [31:0] data[8];

  assign clocks = {8{clk}} & 8'b1 << core;
  assign {in_ready, out_valid, out_data} = {ready[core], valid[core], data[core]};

  for (genvar i = 0; i < 4; i++) begin : streaming
    assign data[i][31:24] = '0;
    gezi_ntt_r2mdc #(i % 2 == 1, i / 2 == 1) ntt (
        .clk(clocks[i]), .in_ready(ready[i]), .in_data(in_data[23:0]), .out_valid(valid[i]),
        .out_data(data[i][23:0]), .*);
  end

  assign data[4][31:12] = '0;
  gezi_ntt_iterative iterative (
      .clk(clocks[4]), .inverse(in_data[12]), .in_ready(ready[4]), .in_data(in_data[11:0]),
      .out_valid(valid[4]), .out_data(data[4][11:0]), .*);

  gezi_mlwe mlwe (
      .clk(clocks[5]), .in_ready(ready[5]), .out_valid(valid[5]), .out_data(data[5]), .*);
  assign moves_data = mlwe.emits || mlwe.loads && !mlwe.is_noise && !mlwe.is_product;

  assign {ready[6], data[6][31:12]} = {out_ready, 20'b0};
  gezi_multiply multiply (
      .clk(clocks[6]), .enable(out_ready), .a(in_data[11:0]), .b(in_data[23:12]),
      .product(data[6][11:0]));
  gezi_delay #(1, 4) tokens (
      .clk(clocks[6]), .enable(out_ready), .in(in_valid), .out(valid[6]), .*);

  assign {ready[7], data[7][31:12]} = {1'b1, 20'b0};
  gezi_trivium trivium (
      .clk(clocks[7]), .load(in_valid), .key('0), .iv('0), .out_valid(valid[7]),
      .out_data(data[7][11:0]), .*);
endmodule
