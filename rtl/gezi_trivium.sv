// Trivium (De Canniere and Preneel), at BITS bits a cycle, where BITS divides 1152 and is at most
// 64. Bit 0 of the key, the IV and the output is their first. Reset wipes the state.
module gezi_trivium #(
    parameter int BITS = 12
) (
    input  logic            clk,
    input  logic            reset,
    input  logic            load,
    input  logic [    79:0] key,
    input  logic [    79:0] iv,
    output logic            out_valid,
    input  logic            out_ready,
    output logic [BITS-1:0] out_data
);
  localparam int WARM_UP = 1152 / BITS, COUNT_BITS = $clog2(WARM_UP);
  logic [288:1] s;
  logic [COUNT_BITS-1:0] count;
  logic [BITS-1:0] t1, t2, t3, f1, f2, f3;  // the first step's bits are the highest
  logic warming;

  assign t1 = s[66-:BITS] ^ s[93-:BITS];
  assign t2 = s[162-:BITS] ^ s[177-:BITS];
  assign t3 = s[243-:BITS] ^ s[288-:BITS];
  assign f1 = t1 ^ s[91-:BITS] & s[92-:BITS] ^ s[171-:BITS];
  assign f2 = t2 ^ s[175-:BITS] & s[176-:BITS] ^ s[264-:BITS];
  assign f3 = t3 ^ s[286-:BITS] & s[287-:BITS] ^ s[69-:BITS];

  for (genvar i = 0; i < BITS; i++) begin : keystream
    assign out_data[BITS-1-i] = t1[i] ^ t2[i] ^ t3[i];
  end

  always_ff @(posedge clk)
    if (reset) {s, count, warming, out_valid} <= '0;
    else if (load) begin
      s <= {3'b111, 112'b0, iv, 13'b0, key};
      {count, warming, out_valid} <= {COUNT_BITS'(0), 2'b10};
    end else begin
      if (warming || out_valid && out_ready)
        s <= {s[288-BITS:178], f2, s[177-BITS:94], f1, s[93-BITS:1], f3};
      if (warming) count <= count + 1'b1;
      if (warming && count == COUNT_BITS'(WARM_UP - 1)) {warming, out_valid} <= 2'b01;
    end
endmodule
