// A stream register whose ready is a register too. It takes one cycle, and reset wipes it.
module gezi_skid #(
    parameter int WIDTH = 1
) (
    input  logic             clk,
    input  logic             reset,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  logic [WIDTH-1:0] spare;
  logic moves;

  assign moves = out_ready || !out_valid;
  always_ff @(posedge clk)
    if (reset) begin
      {in_ready, out_valid}  <= 2'b10;
      {spare, out_data} <= '0;
    end else begin
      if (in_ready) spare <= in_data;
      if (moves) out_valid <= in_valid || !in_ready;
      if (moves) out_data <= in_ready ? in_data : spare;
      in_ready <= moves || (in_ready && !in_valid);
    end
endmodule
