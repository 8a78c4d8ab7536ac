// Does one step of gezi_mlwe_program, whose outputs hold from start until done. It moves a pair of
// coefficients in each cycle. Nothing but the streams can make it wait.
module gezi_mlwe_datapath (
    input  logic        clk,
    input  logic        reset,
    input  logic        start,
    output logic        done,
    input  logic        transforms, inverse, emits, loads, is_noise, is_product, is_zero,
    input  logic        keeps, negates, on_sum,
    input  logic [ 1:0] place,
    input  logic [ 3:0] bits,
    input  logic        makes_noise,   // from `random`, and not from the input
    output logic        takes_random,
    input  logic [11:0] random,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [31:0] in_data,
    output logic        out_valid,
    input  logic        out_ready,     // a register, which is high in any step that does not emit
    output logic [31:0] out_data,
    output logic        out_last
);
  // The places have addresses of even parity and the sum of odd, so a product can read both.
  logic [2:0] target, factor;
  assign factor = {place, ^place};
  always_ff @(posedge clk) target <= on_sum ? 3'b001 : factor;

  // ---- The walk over 128 pairs ----
  logic [6:0] count, load_read, load_written;
  logic walking, from_port, needs_word, steps, load_steps, writes_load, ntt_done;

  assign in_ready = walking && from_port && needs_word;
  assign steps = walking && (emits ? out_ready : in_valid || !from_port || !needs_word);
  assign load_steps = steps && loads;
  assign takes_random = walking && is_noise && makes_noise;

  always_ff @(posedge clk) begin
    from_port <= loads && !is_zero && !(is_noise && makes_noise);
    if (steps) count <= count + 1'b1;
    if (start) walking <= !transforms;
    else if (steps && &count) walking <= 1'b0;
    done <= ntt_done || writes_load && &load_written || out_valid && out_ready && out_last;
    if (reset) {count, walking, done} <= '0;
  end

  // ---- Memory and transforms ----
  logic [6:0] ntt_read_x, ntt_read_y, ntt_write_x, ntt_write_y;
  logic [23:0] x, y, ntt_x, ntt_y, total;
  logic ntt_writes;

  gezi_ntt_engine #(2) engine (
      .clk, .reset, .start(start && transforms), .inverse, .done(ntt_done), .read_x(ntt_read_x),
      .read_y(ntt_read_y), .x, .y, .writes(ntt_writes), .write_x(ntt_write_x),
      .write_y(ntt_write_y), .new_x(ntt_x), .new_y(ntt_y));
  gezi_banks #(24, 10) banks (
      .clk, .reads(out_ready),
      .read_x({target, transforms ? ntt_read_x : emits ? count : load_read}),
      .read_y(transforms ? {target, ntt_read_y} : {factor, load_read}), .x, .y,
      .writes_x(ntt_writes || writes_load), .writes_y(ntt_writes),
      .write_x({target, transforms ? ntt_write_x : load_written}), .write_y({target, ntt_write_y}),
      .new_x(transforms ? ntt_x : total), .new_y(ntt_y));

  // ---- Loading. What is no product is multiplied by 1, so that all takes one path ----
  // After a step, fields come at cycle 3, x and y at 5, factors at 6, the product at 15, the total
  // at 16.
  logic [23:0] fields, incoming, multiplier, product, old, addend;
  logic [11:0] late_random;
  logic [6:0] index;

  gezi_unpack unpack (
      .clk, .reset, .bits, .step(steps && from_port), .needs_word, .word(in_data), .fields);
  gezi_delay #(12, 3) beside_unpack (
      .clk, .reset(1'b0), .enable(1'b1), .in(random), .out(late_random));
  gezi_delay #(7, 3) until_read (.clk, .reset(1'b0), .enable(1'b1), .in(count), .out(load_read));
  gezi_delay #(7, 3) until_product (.clk, .reset(1'b0), .enable(1'b1), .in(load_read), .out(index));
  gezi_delay #(7, 10) until_written (
      .clk, .reset(1'b0), .enable(1'b1), .in(index), .out(load_written));
  gezi_delay #(1, 16) load_tokens (.clk, .reset, .enable(1'b1), .in(load_steps), .out(writes_load));
  gezi_pair_product pair_product (.clk, .index, .a(incoming), .b(multiplier), .product);
  gezi_delay #(24, 9) beside_product (.clk, .reset(1'b0), .enable(1'b1), .in(x), .out(old));

  always_ff @(posedge clk) multiplier <= is_product ? y : {23'b0, !is_zero};

  // ---- Emitting ----
  logic [23:0] compressed;
  logic packs, packs_last;

  gezi_delay #(2, 8) emit_tokens (
      .clk, .reset, .enable(out_ready), .in({walking && emits, walking && emits && &count}),
      .out({packs, packs_last}));
  gezi_pack pack (
      .clk, .reset, .enable(out_ready), .bits, .in_valid(packs), .fields(compressed), .out_valid,
      .word(out_data));
  gezi_delay #(1, 2) beside_pack (
      .clk, .reset, .enable(out_ready), .in(packs_last), .out(out_last));

  for (genvar i = 0; i < 2; i++) begin : lane
    logic [11:0] value, sample, late_sample;
    logic [5:0] coins;

    gezi_decompress decompress (.clk, .is_whole(is_product), .field(fields[12*i+:12]), .value);
    gezi_binomial binomial (.eta_is_3(bits[1]), .bits(coins), .sample);
    gezi_compress compress (
        .clk, .enable(out_ready), .bits, .value(x[12*i+:12]), .field(compressed[12*i+:12]));

    always_ff @(posedge clk) begin
      coins <= makes_noise ? late_random[6*i+:6] : fields[12*i+6+:6];
      late_sample <= sample;
      incoming[12*i+:12] <= is_noise ? late_sample : value;
      // q - 0 is q, which sub takes too.
      addend[12*i+:12] <= !keeps ? 12'd0 : negates ? old[12*i+:12] : gezi_zq::Q - old[12*i+:12];
      total[12*i+:12] <= gezi_zq::sub(product[12*i+:12], addend[12*i+:12]);
    end
  end
endmodule
