!> Interfaces to the C functions, and helpers that pass values to and from C. Programs use the module plog instead.
module plog_c
   use, intrinsic :: iso_c_binding
   use, intrinsic :: iso_fortran_env, only: real128
   implicit none

   !> -fdefault-real-8 makes double precision this wide. A compiler that lacks the kind gives it a negative number.
   integer, parameter :: widest_real = merge(int(real128), int(c_double), real128 > 0)

   type, bind(C) :: PLogStatistic
      real(c_double) :: min, mean, max
      integer(c_int) :: min_rank, max_rank
   end type

   interface
      integer(c_int) function c_initialize(argc, argv) bind(C, name="PLogInitialize")
         import
         integer(c_int), intent(inout) :: argc
         type(c_ptr), intent(inout) :: argv
      end function
      integer(c_int) function c_finalize() bind(C, name="PLogFinalize")
         import
      end function
      integer(c_int) function c_set_option(name, value) bind(C, name="PLogSetOption")
         import
         character(kind=c_char), intent(in) :: name(*)
         character(kind=c_char), intent(in), optional :: value(*)
      end function
      integer(c_int) function c_set_clock(now, context) bind(C, name="PLogSetClock")
         import
         type(c_funptr), value :: now
         type(c_ptr), value :: context
      end function
      type(c_ptr) function c_error_string(error) bind(C, name="PLogErrorString")
         import
         integer(c_int), value :: error
      end function
      type(c_ptr) function c_version() bind(C, name="PLogVersion")
         import
      end function
      integer(c_int) function c_set_info(key, value) bind(C, name="PLogSetInfo")
         import
         character(kind=c_char), intent(in) :: key(*), value(*)
      end function
      integer(c_int) function c_event_mark(event, text) bind(C, name="PLogEventMark")
         import
         integer(c_int), value :: event
         character(kind=c_char), intent(in) :: text(*)
      end function
      integer(c_int) function c_add_elements(count) bind(C, name="PLogAddElements")
         import
         integer(c_int64_t), value :: count
      end function
      integer(c_int) function c_is_active(active) bind(C, name="PLogIsActive")
         import
         logical(c_bool), intent(out) :: active
      end function
      integer(c_int) function c_get_time(seconds) bind(C, name="PLogGetTime")
         import
         real(c_double), intent(out) :: seconds
      end function
      integer(c_int) function c_pause() bind(C, name="PLogPause")
         import
      end function
      integer(c_int) function c_resume() bind(C, name="PLogResume")
         import
      end function
      integer(c_int) function c_reset() bind(C, name="PLogReset")
         import
      end function
      integer(c_int) function c_stage_register(name, stage) bind(C, name="PLogStageRegister")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: stage
      end function
      integer(c_int) function c_stage_push(stage) bind(C, name="PLogStagePush")
         import
         integer(c_int), value :: stage
      end function
      integer(c_int) function c_stage_pop() bind(C, name="PLogStagePop")
         import
      end function
      integer(c_int) function c_stage_get_current(stage) bind(C, name="PLogStageGetCurrent")
         import
         integer(c_int), intent(out) :: stage
      end function
      integer(c_int) function c_stage_get_id(name, stage) bind(C, name="PLogStageGetId")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: stage
      end function
      integer(c_int) function c_stage_get_name(stage, name) bind(C, name="PLogStageGetName")
         import
         integer(c_int), value :: stage
         type(c_ptr), intent(out) :: name
      end function
      integer(c_int) function c_stage_set_active(stage, active) bind(C, name="PLogStageSetActive")
         import
         integer(c_int), value :: stage
         logical(c_bool), value :: active
      end function
      integer(c_int) function c_stage_get_active(stage, active) bind(C, name="PLogStageGetActive")
         import
         integer(c_int), value :: stage
         logical(c_bool), intent(out) :: active
      end function
      integer(c_int) function c_stage_set_visible(stage, visible) bind(C, name="PLogStageSetVisible")
         import
         integer(c_int), value :: stage
         logical(c_bool), value :: visible
      end function
      integer(c_int) function c_stage_get_visible(stage, visible) bind(C, name="PLogStageGetVisible")
         import
         integer(c_int), value :: stage
         logical(c_bool), intent(out) :: visible
      end function
      integer(c_int) function c_stage_get_metric(stage, metric, value) bind(C, name="PLogStageGetMetric")
         import
         integer(c_int), value :: stage, metric
         real(c_double), intent(out) :: value
      end function
      integer(c_int) function c_event_register(name, event_class, event) bind(C, name="PLogEventRegister")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), value :: event_class
         integer(c_int), intent(out) :: event
      end function
      integer(c_int) function c_event_begin(event) bind(C, name="PLogEventBegin")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_event_end(event) bind(C, name="PLogEventEnd")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_event_end_with(event, calls, quantity) bind(C, name="PLogEventEndWith")
         import
         integer(c_int), value :: event
         integer(c_int64_t), value :: calls
         real(c_double), value :: quantity
      end function
      integer(c_int) function c_event_get_id(name, event) bind(C, name="PLogEventGetId")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: event
      end function
      integer(c_int) function c_event_get_name(event, name) bind(C, name="PLogEventGetName")
         import
         integer(c_int), value :: event
         type(c_ptr), intent(out) :: name
      end function
      integer(c_int) function c_event_activate(event) bind(C, name="PLogEventActivate")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_event_deactivate(event) bind(C, name="PLogEventDeactivate")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_event_set_kind(event, kind) bind(C, name="PLogEventSetKind")
         import
         integer(c_int), value :: event, kind
      end function
      integer(c_int) function c_event_is_open(event, open) bind(C, name="PLogEventIsOpen")
         import
         integer(c_int), value :: event
         logical(c_bool), intent(out) :: open
      end function
      integer(c_int) function c_event_get_metric(stage, event, metric, value) bind(C, name="PLogEventGetMetric")
         import
         integer(c_int), value :: stage, event, metric
         real(c_double), intent(out) :: value
      end function
      integer(c_int) function c_region_begin(name) bind(C, name="PLogRegionBegin")
         import
         character(kind=c_char), intent(in) :: name(*)
      end function
      integer(c_int) function c_region_end(name) bind(C, name="PLogRegionEnd")
         import
         character(kind=c_char), intent(in) :: name(*)
      end function
      integer(c_int) function c_flops(flops) bind(C, name="PLogFlops")
         import
         real(c_double), value :: flops
      end function
      integer(c_int) function c_quantity(quantity) bind(C, name="PLogQuantity")
         import
         real(c_double), value :: quantity
      end function
      integer(c_int) function c_add_send(bytes) bind(C, name="PLogAddSend")
         import
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_add_receive(bytes) bind(C, name="PLogAddReceive")
         import
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_add_reduction() bind(C, name="PLogAddReduction")
         import
      end function
      integer(c_int) function c_class_register(name, event_class) bind(C, name="PLogClassRegister")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: event_class
      end function
      integer(c_int) function c_class_get_id(name, event_class) bind(C, name="PLogClassGetId")
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: event_class
      end function
      integer(c_int) function c_class_activate(event_class) bind(C, name="PLogClassActivate")
         import
         integer(c_int), value :: event_class
      end function
      integer(c_int) function c_class_deactivate(event_class) bind(C, name="PLogClassDeactivate")
         import
         integer(c_int), value :: event_class
      end function
      integer(c_int) function c_object_create(object_class, bytes) bind(C, name="PLogObjectCreate")
         import
         integer(c_int), value :: object_class
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_object_destroy(object_class, bytes) bind(C, name="PLogObjectDestroy")
         import
         integer(c_int), value :: object_class
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_step_begin() bind(C, name="PLogStepBegin")
         import
      end function
      integer(c_int) function c_step_end() bind(C, name="PLogStepEnd")
         import
      end function
      integer(c_int) function c_step_set_number(number) bind(C, name="PLogStepSetNumber")
         import
         integer(c_int64_t), value :: number
      end function
      integer(c_int) function c_gpu_time_begin(stream) bind(C, name="PLogGpuTimeBegin")
         import
         type(c_ptr), value :: stream
      end function
      integer(c_int) function c_gpu_time_end(stream) bind(C, name="PLogGpuTimeEnd")
         import
         type(c_ptr), value :: stream
      end function
      integer(c_int) function c_gpu_flops(flops) bind(C, name="PLogGpuFlops")
         import
         real(c_double), value :: flops
      end function
      integer(c_int) function c_cpu_to_gpu(bytes) bind(C, name="PLogCpuToGpu")
         import
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_gpu_to_cpu(bytes) bind(C, name="PLogGpuToCpu")
         import
         real(c_double), value :: bytes
      end function
      integer(c_int) function c_viewer_create(spec, viewer) bind(C, name="PLogViewerCreate")
         import
         character(kind=c_char), intent(in) :: spec(*)
         type(c_ptr), intent(inout) :: viewer
      end function
      integer(c_int) function c_viewer_set_stream(viewer, stream) bind(C, name="PLogViewerSetStream")
         import
         type(c_ptr), value :: viewer, stream
      end function
      integer(c_int) function c_view(viewer) bind(C, name="PLogView")
         import
         type(c_ptr), value :: viewer
      end function
      integer(c_int) function c_viewer_destroy(viewer) bind(C, name="PLogViewerDestroy")
         import
         type(c_ptr), intent(inout) :: viewer
      end function
      integer(c_int) function c_attach() bind(C, name="PLogAttach")
         import
      end function
      integer(c_int) function c_get_option(name, value) bind(C, name="PLogGetOption")
         import
         character(kind=c_char), intent(in) :: name(*)
         type(c_ptr), intent(out) :: value
      end function
      integer(c_int) function c_stage_get_count(count) bind(C, name="PLogStageGetCount")
         import
         integer(c_int), intent(out) :: count
      end function
      integer(c_int) function c_stage_set_event_active(stage, event, active) bind(C, name="PLogStageSetEventActive")
         import
         integer(c_int), value :: stage
         integer(c_int), value :: event
         logical(c_bool), value :: active
      end function
      integer(c_int) function c_event_get_count(count) bind(C, name="PLogEventGetCount")
         import
         integer(c_int), intent(out) :: count
      end function
      integer(c_int) function c_event_get_class(event, event_class) bind(C, name="PLogEventGetClass")
         import
         integer(c_int), value :: event
         integer(c_int), intent(out) :: event_class
      end function
      integer(c_int) function c_event_get_kind(event, kind) bind(C, name="PLogEventGetKind")
         import
         integer(c_int), value :: event
         integer(c_int), intent(out) :: kind
      end function
      integer(c_int) function c_event_deactivate_push(event) bind(C, name="PLogEventDeactivatePush")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_event_deactivate_pop(event) bind(C, name="PLogEventDeactivatePop")
         import
         integer(c_int), value :: event
      end function
      integer(c_int) function c_events_pause() bind(C, name="PLogEventsPause")
         import
      end function
      integer(c_int) function c_events_resume() bind(C, name="PLogEventsResume")
         import
      end function
      integer(c_int) function c_event_set_dof(event, field, dof) bind(C, name="PLogEventSetDof")
         import
         integer(c_int), value :: event
         integer(c_int), value :: field
         real(c_double), value :: dof
      end function
      integer(c_int) function c_event_set_error(event, field, error) bind(C, name="PLogEventSetError")
         import
         integer(c_int), value :: event
         integer(c_int), value :: field
         real(c_double), value :: error
      end function
      integer(c_int) function c_class_get_count(count) bind(C, name="PLogClassGetCount")
         import
         integer(c_int), intent(out) :: count
      end function
      integer(c_int) function c_class_get_name(event_class, name) bind(C, name="PLogClassGetName")
         import
         integer(c_int), value :: event_class
         type(c_ptr), intent(out) :: name
      end function
      integer(c_int) function c_class_get_objects(stage, object_class, created, destroyed) &
         bind(C, name="PLogClassGetObjects")
         import
         integer(c_int), value :: stage
         integer(c_int), value :: object_class
         integer(c_int64_t), intent(out) :: created
         integer(c_int64_t), intent(out) :: destroyed
      end function
      integer(c_int) function c_step_value(name, value) bind(C, name="PLogStepValue")
         import
         character(kind=c_char), intent(in) :: name(*)
         real(c_double), value :: value
      end function
      integer(c_int) function c_gpu_time_add(seconds) bind(C, name="PLogGpuTimeAdd")
         import
         real(c_double), value :: seconds
      end function
      integer(c_int) function c_event_reduce(stage, event, metric, statistic) bind(C, name="PLogEventReduce")
         import
         integer(c_int), value :: stage, event, metric
         type(PLogStatistic), intent(out) :: statistic
      end function
      integer(c_int) function c_span_begin(event, span) bind(C, name="PLogSpanBegin")
         import
         integer(c_int), value :: event
         integer(c_int64_t), intent(out) :: span
      end function
      integer(c_int) function c_span_end(span) bind(C, name="PLogSpanEnd")
         import
         integer(c_int64_t), value :: span
      end function
      integer(c_size_t) function c_length(text) bind(C, name="strlen")
         import
         type(c_ptr), value :: text
      end function
   end interface

contains

   !> An argument of the wrong type becomes a value that the C function refuses with a warning.
   integer(c_int64_t) function to_count(argument)
      class(*), intent(in) :: argument
      select type (argument)
      type is (integer(c_int32_t))
         to_count = argument
      type is (integer(c_int64_t))
         to_count = argument
      class default
         to_count = -huge(0_c_int)
      end select
   end function

   integer(c_int) function to_int(argument)
      class(*), intent(in) :: argument
      to_int = int(max(-int(huge(0_c_int), c_int64_t), min(to_count(argument), int(huge(0_c_int), c_int64_t))), c_int)
   end function

   real(c_double) function to_double(argument)
      class(*), intent(in) :: argument
      select type (argument)
      type is (real(c_double))
         to_double = argument
      type is (real(c_float))
         to_double = real(argument, c_double)
      class default
         to_double = real(to_count(argument), c_double)
         select type (argument)
         type is (real(widest_real))
            to_double = real(argument, c_double)
         end select
      end select
   end function

   logical(c_bool) function to_bool(argument)
      class(*), intent(in) :: argument
      select type (argument)
      type is (logical(c_bool))
         to_bool = argument
      type is (logical(c_int32_t))
         to_bool = logical(argument, c_bool)
      type is (logical(c_int64_t))
         to_bool = logical(argument, c_bool)
      class default
         to_bool = logical(to_count(argument) /= 0, c_bool)
      end select
   end function

   subroutine give(number, argument)
      integer(c_int), intent(in) :: number
      class(*), intent(inout), optional :: argument
      if (present(argument)) call put_count(int(number, c_int64_t), argument)
   end subroutine

   subroutine put_count(number, argument)
      integer(c_int64_t), intent(in) :: number
      class(*), intent(inout) :: argument
      select type (argument)
      type is (integer(c_int32_t))
         argument = int(min(number, int(huge(argument), c_int64_t)), c_int32_t)
      type is (integer(c_int64_t))
         argument = number
      class default
         call put_real(real(number, c_double), argument)
      end select
   end subroutine

   subroutine put_real(number, argument)
      real(c_double), intent(in) :: number
      class(*), intent(inout) :: argument
      select type (argument)
      type is (real(c_double))
         argument = number
      type is (real(c_float))
         argument = real(number, c_float)
      type is (integer(c_int32_t))
         argument = nint(min(number, real(huge(argument), c_double)), c_int32_t)
      type is (integer(c_int64_t))
         argument = nint(number, c_int64_t)
      end select
      select type (argument)
      type is (real(widest_real))
         argument = real(number, widest_real)
      end select
   end subroutine

   subroutine put_flag(flag, argument)
      logical(c_bool), intent(in) :: flag
      class(*), intent(inout) :: argument
      select type (argument)
      type is (logical(c_bool))
         argument = flag
      type is (logical(c_int32_t))
         argument = flag
      type is (logical(c_int64_t))
         argument = flag
      class default
         call put_count(merge(1_c_int64_t, 0_c_int64_t, flag), argument)
      end select
   end subroutine

   pure function to_c(text) result(terminated)
      character(len=*), intent(in) :: text
      character(kind=c_char, len=len_trim(text) + 1) :: terminated
      terminated(:len(terminated) - 1) = text
      terminated(len(terminated):) = c_null_char
   end function

   function from_c(address) result(text)
      type(c_ptr), intent(in) :: address
      character(len=:), allocatable :: text
      character(kind=c_char), pointer :: letters(:)
      call c_f_pointer(address, letters, [c_length(address)])
      allocate (character(len=size(letters)) :: text)
      text = transfer(letters, text)
   end function

   subroutine flush_output()
      use, intrinsic :: iso_fortran_env, only: output_unit
      integer :: ignored
      flush (output_unit, iostat=ignored)
   end subroutine

end module
