// A memory that reads two words and writes two in each cycle. The addresses x and y must differ in
// parity, as a butterfly's do, which puts them in different banks. Reading takes 2 cycles.
module gezi_banks #(
    parameter int WIDTH = 12,
    parameter int ADDRESS_BITS = 8
) (
    input  logic                    clk,
    input  logic                    reads,
    input  logic [ADDRESS_BITS-1:0] read_x,
    input  logic [ADDRESS_BITS-1:0] read_y,
    output logic [       WIDTH-1:0] x,
    output logic [       WIDTH-1:0] y,
    input  logic                    writes_x,
    input  logic                    writes_y,
    input  logic [ADDRESS_BITS-1:0] write_x,
    input  logic [ADDRESS_BITS-1:0] write_y,
    input  logic [       WIDTH-1:0] new_x,
    input  logic [       WIDTH-1:0] new_y
);
  localparam int ROW_BITS = ADDRESS_BITS - 1;
  logic [2*WIDTH-1:0] found;
  logic swapped;

  for (genvar parity = 0; parity < 2; parity++) begin : bank
    logic [WIDTH-1:0] words[2**ROW_BITS];
    logic [ROW_BITS-1:0] read_row, write_row;
    logic [WIDTH-1:0] word, new_word;
    logic writes, takes_x;

    assign read_row = ROW_BITS'((^read_x == 1'(parity) ? read_x : read_y) >> 1);
    assign takes_x = ^write_x == 1'(parity);
    assign found[WIDTH*parity+:WIDTH] = word;

    always_ff @(posedge clk) begin
      writes <= takes_x ? writes_x : writes_y;
      write_row <= ROW_BITS'((takes_x ? write_x : write_y) >> 1);
      new_word <= takes_x ? new_x : new_y;
      if (writes) words[write_row] <= new_word;
      if (reads) word <= words[read_row];
    end
  end

  always_ff @(posedge clk)
    if (reads) begin
      swapped <= ^read_x;
      {y, x}  <= swapped ? {found[WIDTH-1:0], found[2*WIDTH-1:WIDTH]} : found;
    end
endmodule
