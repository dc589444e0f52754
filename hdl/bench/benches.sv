// Every core at every size of `xtask/src/hdl/size.rs`, in one program. Only the chosen one runs.
module benches;
  for (genvar core = 0; core < 3; core++) begin : cores
    bench #(
        .CORE(core), .R(64), .COLUMN_WEIGHT(7), .ITERATIONS(2), .THRESHOLDS({8'd6, 8'd5}), .DELAY(6)
    ) tiny ();
    bench #(
        .CORE(core), .R(587), .COLUMN_WEIGHT(17), .ITERATIONS(4),
        .THRESHOLDS({8'd13, 8'd12, 8'd11, 8'd10}), .DELAY(9)
    ) modest ();
    bench #(.CORE(core)) paper ();
  end
endmodule
