// K-PKE (FIPS 203, Algorithms 13 to 15) as steps on whole polynomials. Each command first fills
// the k places of a vector, and then builds rows in a sum. The outputs follow `next` by 2 cycles.
module gezi_mlwe_program (
    input  logic       clk,
    input  logic       start,
    input  logic [1:0] command,       // 0 to clear, then keygen, encrypt and decrypt
    input  logic [2:0] k,
    input  logic       next,
    output logic       transforms,
    output logic       inverse,
    output logic       emits,
    output logic       loads,         // adds to its target a polynomial from outside:
    output logic       is_noise,      //   a binomial one,
    output logic       is_product,    //   or one times a place of the vector,
    output logic       is_zero,       //   or none
    output logic       keeps,         // the target's old value counts,
    output logic       negates,       //   with a minus sign
    output logic       on_sum,        // the target is the sum, and not the place
    output logic [1:0] place,
    output logic [3:0] bits,
    output logic       ends_input,
    output logic       ends_command
);
  localparam logic [1:0] CLEAR = 0, KEYGEN = 1, ENCRYPT = 2, DECRYPT = 3;
  enum logic [3:0] {
    FILL, FILL_NTT, FILL_EMIT, ERROR, ERROR_NTT, PRODUCT, INVERSE, ADD_ERROR, ADD_LAST, EMIT
  } step;
  logic [2:0] row;
  logic [3:0] noise_1, du, dv;
  logic last_place, last_row;

  assign noise_1 = k == 3'd2 ? 4'd6 : 4'd4;
  assign {du, dv} = k == 3'd4 ? {4'd11, 4'd5} : {4'd10, 4'd4};

  always_ff @(posedge clk) begin
    last_place <= 3'(place) == k - 1'b1;
    last_row <= command == KEYGEN ? row == k - 1'b1 : command != ENCRYPT || row == k;
    if (start) begin
      step <= FILL;
      {place, row} <= '0;
    end else if (next)
      case (step)
        FILL, FILL_NTT, FILL_EMIT:
        if (step == FILL && command != CLEAR) step <= FILL_NTT;
        else if (step == FILL_NTT && command == KEYGEN) step <= FILL_EMIT;
        else begin
          place <= last_place ? 2'd0 : place + 1'b1;
          step  <= !last_place ? FILL : command[1] ? PRODUCT : ERROR;
        end
        ERROR: step <= ERROR_NTT;
        ERROR_NTT: step <= PRODUCT;
        PRODUCT: begin
          place <= last_place ? 2'd0 : place + 1'b1;
          if (last_place) step <= command == KEYGEN ? EMIT : INVERSE;
        end
        INVERSE: step <= command == ENCRYPT ? ADD_ERROR : ADD_LAST;
        ADD_ERROR: step <= last_row ? ADD_LAST : EMIT;
        ADD_LAST: step <= EMIT;
        default: begin
          row  <= row + 1'b1;
          step <= command == KEYGEN ? ERROR : PRODUCT;
        end
      endcase

    transforms <= step == FILL_NTT || step == ERROR_NTT || step == INVERSE;
    inverse <= step == INVERSE;
    emits <= step == FILL_EMIT || step == EMIT;
    loads <= step == FILL || step == ERROR || step == PRODUCT || step == ADD_ERROR ||
        step == ADD_LAST;
    is_noise <= (step == FILL || step == ERROR || step == ADD_ERROR) && ^command;
    is_product <= step == PRODUCT;
    is_zero <= command == CLEAR;
    keeps <= step == ADD_ERROR || step == ADD_LAST || step == PRODUCT && (place != 0 ||
        command == KEYGEN);
    negates <= step == ADD_LAST && command == DECRYPT;
    on_sum <= step != FILL && step != FILL_NTT && step != FILL_EMIT;
    ends_input <= command == KEYGEN ? step == PRODUCT && last_place && last_row : step == ADD_LAST;
    ends_command <= command == CLEAR ? step == ERROR : step == EMIT && last_row;
    case (step)
      FILL, ERROR: bits <= command == DECRYPT ? du : noise_1;
      ADD_ERROR: bits <= 4'd4;
      ADD_LAST: bits <= command == DECRYPT ? dv : 4'd1;
      EMIT: bits <= command == KEYGEN ? 4'd12 : command == DECRYPT ? 4'd1 : last_row ? dv : du;
      default: bits <= 4'd12;
    endcase
  end
endmodule
