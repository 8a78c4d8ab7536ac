// Delays by CYCLES >= 1 in which enable is high. With reset tied low it fits shift-register LUTs.
module gezi_delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    input  logic             clk,
    input  logic             reset,
    input  logic             enable,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  logic [WIDTH*CYCLES-1:0] held, next;

  assign {out, next} = {held, in};
  always_ff @(posedge clk)
    if (reset) held <= '0;
    else if (enable) held <= next;
endmodule
