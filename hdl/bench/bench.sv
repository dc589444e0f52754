// Drives one core through the jobs of a script, and prints a line for each. `xtask/src/hdl` writes the
// script and knows what the lines should be. The rules of the ports are checked here.
//
// A job is "vartime stall pause_at reset_at", then the bits of each input port, each string ending in
// a full stop. Its line has each flip, the output bits and the cycle count, as far as the job got.
`default_nettype none

module bench #(
    // 0 is the encoder, 1 the iterative decoder and 2 the parallel one.
    parameter int CORE = 0,
    parameter int R = 4800,
    parameter int COLUMN_WEIGHT = 45,
    parameter int ITERATIONS = 5,
    parameter bit [8*ITERATIONS-1:0] THRESHOLDS = '1,
    parameter int DELAY = 11
);
  localparam bit ENCODER = CORE == 0;
  localparam int KEY = 0, IN = 1, ERROR = 2, PORTS = 3;
  localparam int PAUSE = 2 * R + 100;
  localparam int PATIENCE = 2 * (ITERATIONS + 1) * (R + DELAY) + PAUSE + 1000;

  // The core's inputs change at the falling edge, in a process of their own: Verilator 5.006 can miss
  // what a task writes to them.
  logic clk = 1, rst, out_ready, next_rst = 0, next_out_ready = 0;
  logic [PORTS-1:0] valid, data, next_valid = 0, next_data = 0;
  always @(negedge clk) {rst, out_ready, valid, data} <= {next_rst, next_out_ready, next_valid, next_data};

  wire [PORTS-1:0] ready;
  wire out_valid, out_bit, failed;

  // The job. `stall` is the chance in 100 that a port waits. From `pause_at`, all wait for PAUSE clocks.
  int script, stall, pause_at, reset_at;
  // verilator lint_off UNUSEDSIGNAL
  bit job_vartime;  // The encoder has no modes.
  // verilator lint_on UNUSEDSIGNAL
  logic strings[PORTS*2*R];
  integer length[PORTS], sent[PORTS];

  int clock, cycles, received, quiet;
  bit keyed, finished, expect_no_key = 0, expect_no_message = 0;
  logic [2:0] waiting_output;

  if (ENCODER) begin : encoder
    qcmdpc_encoder #(.R(R)) core (
        .key_valid(valid[KEY]), .key_ready(ready[KEY]), .key_bit(data[KEY]),
        .in_valid(valid[IN]), .in_ready(ready[IN]), .in_bit(data[IN]),
        .error_valid(valid[ERROR]), .error_ready(ready[ERROR]), .error_bit(data[ERROR]),
        .*
    );
    assign failed = 0;

    always @(posedge clk) begin
      if (expect_no_key) if (core.q !== 0) $fatal(1, "the key outlived a reset");
      if (expect_no_message) if (core.product !== 0) $fatal(1, "the product was not wiped");
    end
  end else begin : decoder
    // With stalls, the mode is right only beside the last bit of the ciphertext.
    logic vartime;
    always @(negedge clk)
      vartime <= job_vartime ^ (stall > 0 && !(next_valid[IN] && sent[IN] == 2 * R - 1));
    wire key_valid = valid[KEY], key_bit = data[KEY], in_valid = valid[IN], in_bit = data[IN];
    wire key_ready, in_ready;
    assign ready = {1'b0, in_ready, key_ready};

    // The paper's size is tested on the core's own defaults.
    if (R == 4800) begin : sized
      qcmdpc_decoder #(.PARALLEL(CORE - 1)) core (.*);
    end else begin : sized
      qcmdpc_decoder #(
          .R(R), .COLUMN_WEIGHT(COLUMN_WEIGHT), .ITERATIONS(ITERATIONS), .THRESHOLDS(THRESHOLDS),
          .PARALLEL(CORE - 1), .DELAY(DELAY)
      ) core (.*);
    end

    always @(posedge clk) begin
      for (int block = 0; block < 2; block++)
        if (!rst && sized.core.flip[block]) $write("%0d:%0d:%0d ", cycles, block, sized.core.column);
      if (expect_no_key)
        if ((sized.core.datapath.front | sized.core.datapath.back) !== 0)
          $fatal(1, "the key outlived a reset");
      if (expect_no_message) begin
        if (sized.core.datapath.syndrome !== 0) $fatal(1, "the syndrome was not wiped");
        for (int i = 0; i < R; i++)
          if (sized.core.message.bits[i] !== 0) $fatal(1, "the message was not wiped");
      end
    end
  end

  function automatic bit toss();
    return 1'($urandom);
  endfunction

  function automatic bit waits();
    if (pause_at >= 0 && clock >= pause_at && clock < pause_at + PAUSE) return 1;
    if (stall == 0) return 0;
    return $urandom % 100 < stall;
  endfunction

  task automatic read_strings;
    int c;
    for (int port = 0; port < PORTS; port++) begin
      length[port] = 0;
      sent[port] = 0;
      for (c = $fgetc(script); c != "."; c = $fgetc(script))
        if (c == "0" || c == "1") begin
          strings[port*2*R+length[port]] = c[0];
          length[port]++;
        end else if (c < 0) $fatal(1, "the script ends within a job");
    end
  endtask

  // A bit on offer stays there. An idle port carries noise, and a busy core is offered bits that it must
  // not take. The data is offered along with the key, which must go first.
  task automatic drive(input logic [PORTS-1:0] taken);
    bit busy, held_back;
    busy = sent[IN] > 0 && (ENCODER ? sent[ERROR] < length[ERROR] : !finished);
    for (int port = 0; port < PORTS; port++) begin
      held_back = port == IN && length[KEY] > 0 && sent[KEY] == 0 && !next_valid[KEY];
      if (sent[port] == length[port]) begin
        next_valid[port] = busy && stall > 0 && toss();
        next_data[port] = clock[0];
      end else if (!next_valid[port] || taken[port]) begin
        next_valid[port] = !held_back && !waits();
        next_data[port] = next_valid[port] ? strings[port*2*R+sent[port]] : toss();
      end
    end
    next_out_ready = !waits();
  endtask

  // Looks at the ports just before a rising edge.
  task automatic watch(input logic [PORTS-1:0] taken);
    if (^{ready, out_valid, out_bit, failed} === 1'bx) $fatal(1, "an output is unknown");
    if (out_bit && !out_valid) $fatal(1, "a bit shows while out_valid is low");
    if (out_valid && failed) $fatal(1, "a failure has output");
    if (finished && (out_valid || failed)) $fatal(1, "output goes on after its end");
    if (waiting_output != 0 && {out_valid, out_bit, failed} != waiting_output)
      $fatal(1, "an output changed before it was taken");
    waiting_output = out_ready ? 0 : {out_valid, out_bit, failed};
    if (taken[IN] && !keyed) $fatal(1, "data was taken without a whole key");
    for (int port = 0; port < PORTS; port++)
      if (taken[port] && sent[port] == length[port]) $fatal(1, "port %0d took too much", port);
    expect_no_message = taken[KEY] && sent[KEY] == 0 || taken[IN] && sent[IN] == 0;

    // The encoder: from the first bit of the message until the redundancy starts. A decoder: from the
    // last bit of the ciphertext until the result.
    if (ENCODER) cycles += int'((taken[IN] || sent[IN] > 0) && sent[ERROR] + int'(taken[ERROR]) <= R);
    else cycles += int'(sent[IN] == 2 * R && received == 0 && !out_valid && !failed && !finished);

    quiet = taken != 0 || (out_valid || failed) && out_ready ? 0 : quiet + 1;
    if (quiet > PATIENCE && reset_at < 0) $fatal(1, "the core hangs");
    if (out_ready && (out_valid || failed)) begin
      if (failed) $write("failed");
      else $write("%b", out_bit);
      received++;
      finished = failed || received == (ENCODER ? 2 * R : R);
      if (finished) $write(" in %0d", cycles);
    end
  endtask

  task automatic set_clock(input logic level);
    clk = level;
    #1;
  endtask

  // One clock long, with the ports as they happen to be.
  task automatic reset;
    next_rst = 1;
    expect_no_message = 0;
    set_clock(0);
    set_clock(1);
    next_rst = 0;
    keyed = 0;
    waiting_output = 0;
    expect_no_key = 1;
  endtask

  task automatic run_job;
    logic [PORTS-1:0] taken;
    taken = 0;
    next_valid = 0;
    finished = 0;
    cycles = 0;
    received = 0;
    quiet = 0;
    for (clock = 0; reset_at < 0 ? !finished : clock < reset_at; clock++) begin
      drive(taken);
      set_clock(0);
      taken = valid & ready;
      watch(taken);
      set_clock(1);
      expect_no_key = 0;
      for (int port = 0; port < PORTS; port++) sent[port] += int'(taken[port]);
      if (taken[KEY]) keyed = sent[KEY] == length[KEY];
    end
    if (reset_at >= 0) begin
      drive(taken);
      reset();
    end
    $write("\n");
  endtask

  initial begin
    int chosen_core, chosen_r;
    string path;
    if (!$value$plusargs("core=%d", chosen_core) || !$value$plusargs("r=%d", chosen_r)
        || !$value$plusargs("script=%s", path))
      $fatal(1, "usage: +core=N +r=N +script=PATH");
    if (chosen_core == CORE && chosen_r == R) begin
      script = $fopen(path, "r");
      if (script == 0) $fatal(1, "cannot open %s", path);
      #1 reset();
      while ($fscanf(script, "%d %d %d %d", job_vartime, stall, pause_at, reset_at) == 4) begin
        read_strings();
        run_job();
      end
      $finish;
    end
  end
endmodule

`default_nettype wire
