/* build.rs supplies code_start and ram_start. The emulators clear the RAM, and let the code be written. */
ENTRY(reset)

SECTIONS {
  . = code_start;
  .text : {
    KEEP(*(.start))
    . = ALIGN(4);
    wiper = .;
    *(.text.*clear_dead_stack*)
    wiper_end = .;
    *(.text .text.*)
  }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  . = ram_start + 128K;
  .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) heap_start = .; }
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .eh_frame) }
}

stack_bottom = ram_start;
stack_top = ram_start + 128K;
heap_end = ram_start + 16M;

ASSERT(wiper_end > wiper, "the stack wiper has another name, or is never called")
