!> PLog for Fortran: the calls of plog.h and plog_mpi.h, as subroutines with an optional last argument ierr.
!> Trailing blanks in a name are ignored. A name that a getter returns is padded or truncated to fit its argument.
!> Numbers and flags are class(*), so that they may be of any kind, whatever the program's default kinds are.
module plog
   use, intrinsic :: iso_c_binding
   use plog_c
   use plog_start
   implicit none
   private

   integer(c_int), parameter, public :: PLOG_SUCCESS = 0, PLOG_ERR_BAD_ARGUMENT = 1, PLOG_ERR_NOT_FOUND = 2, &
      PLOG_ERR_END_WITHOUT_BEGIN = 3, PLOG_ERR_LEFT_OPEN = 4, PLOG_ERR_WRONG_THREAD = 5, PLOG_ERR_EMPTY_POP = 6, &
      PLOG_ERR_LATE_FINALIZE = 7, PLOG_ERR_LIMIT = 8, PLOG_ERR_BAD_OPTION = 9, PLOG_ERR_WRITE_FAILED = 10, &
      PLOG_ERR_DEVICE = 11
   integer(c_int), parameter, public :: PLOG_STAGE_MAIN = 0, PLOG_STAGE_STARTUP = 1, PLOG_STAGE_TIME_LOOP = 2, &
      PLOG_STAGE_POST = 3, PLOG_STAGE_WARMUP = 4, PLOG_STAGE_CURRENT = -2, PLOG_STAGE_ALL = -3
   integer(c_int), parameter, public :: PLOG_CLASS_NONE = 0
   integer(c_int), parameter, public :: PLOG_METRIC_COUNT = 0, PLOG_METRIC_TIME = 1, PLOG_METRIC_SELF = 2, &
      PLOG_METRIC_FLOPS = 3, PLOG_METRIC_MESSAGES = 4, PLOG_METRIC_BYTES = 5, PLOG_METRIC_REDUCTIONS = 6, &
      PLOG_METRIC_QUANTITY = 7, PLOG_METRIC_GPU_TIME = 8, PLOG_METRIC_OPEN_TIME = 9, PLOG_METRIC_RECEIVES = 10, &
      PLOG_METRIC_RECEIVED_BYTES = 11, PLOG_METRIC_LAST_STEP = 12
   integer(c_int), parameter, public :: PLOG_KIND_COMPUTE = 0, PLOG_KIND_SOLVER = 1, PLOG_KIND_MESSAGE = 2, &
      PLOG_KIND_REDUCTION = 3, PLOG_KIND_HALO = 4, PLOG_KIND_WRITE = 5, PLOG_KIND_WRITE_PARALLEL = 6, &
      PLOG_KIND_BACKUP = 7, PLOG_KIND_GPU_LIBRARY = 8, PLOG_KIND_GPU_KERNEL = 9, PLOG_KIND_GPU_TO_DEVICE = 10, &
      PLOG_KIND_GPU_TO_HOST = 11, PLOG_KIND_GPU_ALLOC = 12, PLOG_KIND_READ = 13

   type, public :: PLogViewer
      type(c_ptr), private :: handle = c_null_ptr
   end type

   type, public :: PLogSpan
      integer(c_int64_t), private :: handle = 0
   end type

   public :: PLogStatistic
   public :: PLogInitialize, PLogFinalize, PLogSetOption, PLogSetClock, PLogSetInfo, PLogAddElements, PLogIsActive, &
      PLogGetTime, PLogPause, PLogResume, PLogReset, PLogErrorString, PLogVersion, PLogAttach, PLogGetOption
   public :: PLogStageRegister, PLogStagePush, PLogStagePop, PLogStageGetCurrent, PLogStageGetId, PLogStageGetName, &
      PLogStageSetActive, PLogStageGetActive, PLogStageSetVisible, PLogStageGetVisible, PLogStageGetMetric, &
      PLogStageGetCount, PLogStageSetEventActive
   public :: PLogEventRegister, PLogEventBegin, PLogEventEnd, PLogEventEndWith, PLogEventGetId, PLogEventGetName, &
      PLogEventActivate, PLogEventDeactivate, PLogEventSetKind, PLogEventIsOpen, PLogEventGetMetric, &
      PLogRegionBegin, PLogRegionEnd, PLogEventGetCount, PLogEventGetClass, PLogEventGetKind, &
      PLogEventDeactivatePush, PLogEventDeactivatePop, PLogEventsPause, PLogEventsResume, PLogEventSetDof, &
      PLogEventSetError, PLogEventReduce, PLogSpanBegin, PLogSpanEnd
   public :: PLogFlops, PLogQuantity, PLogAddSend, PLogAddReceive, PLogAddReduction
   public :: PLogClassRegister, PLogClassGetId, PLogClassActivate, PLogClassDeactivate, PLogObjectCreate, &
      PLogObjectDestroy, PLogClassGetCount, PLogClassGetName, PLogClassGetObjects
   public :: PLogStepBegin, PLogStepEnd, PLogStepSetNumber, PLogStepValue
   public :: PLogGpuTimeBegin, PLogGpuTimeEnd, PLogGpuFlops, PLogCpuToGpu, PLogGpuToCpu, PLogGpuTimeAdd
   public :: PLogEventMark
   public :: PLogViewerCreate, PLogViewerSetStream, PLogView, PLogViewerDestroy
   public :: PLogSetComm, PLogEventSync

   ! A stream is a type(c_ptr), or a pointer-sized integer as in CUDA Fortran.
   interface PLogGpuTimeBegin
      module procedure gpu_time_begin, gpu_time_begin_integer
   end interface
   interface PLogGpuTimeEnd
      module procedure gpu_time_end, gpu_time_end_integer
   end interface

   ! The communicator is an integer, or mpi_f08's type(MPI_Comm), which holds one. These calls are implemented in
   ! comm.c, so that only a program which uses them needs MPI.
   interface PLogSetComm
      subroutine set_comm(comm, ierr) bind(C, name="plog_fortran_set_comm")
         import :: c_int
         type(*), intent(in) :: comm
         integer(c_int), intent(out), optional :: ierr
      end subroutine
      subroutine set_comm_wide(comm, ierr) bind(C, name="plog_fortran_set_comm_wide")
         import :: c_int64_t
         type(*), intent(in) :: comm
         integer(c_int64_t), intent(out) :: ierr
      end subroutine
   end interface
   interface PLogEventSync
      subroutine event_sync(event, comm, ierr) bind(C, name="plog_fortran_event_sync")
         import :: c_int
         integer(c_int), value :: event
         type(*), intent(in) :: comm
         integer(c_int), intent(out), optional :: ierr
      end subroutine
      subroutine event_sync_wide(event, comm, ierr) bind(C, name="plog_fortran_event_sync_wide")
         import :: c_int64_t
         integer(c_int64_t), value :: event
         type(*), intent(in) :: comm
         integer(c_int64_t), intent(out), optional :: ierr
      end subroutine
   end interface

contains

   !> Flushes the program's own output first, so that the report comes after it.
   subroutine PLogFinalize(ierr)
      class(*), intent(inout), optional :: ierr
      call flush_output()
      call give(c_finalize(), ierr)
   end subroutine

   !> Leaving out the value is like giving the option without one on the command line.
   subroutine PLogSetOption(name, value, ierr)
      character(len=*), intent(in) :: name
      character(len=*), intent(in), optional :: value
      class(*), intent(inout), optional :: ierr
      if (present(value)) then
         call give(c_set_option(to_c(name), to_c(value)), ierr)
      else
         call give(c_set_option(to_c(name)), ierr)
      end if
   end subroutine

   !> `now` is the c_funloc of a bind(C) function that takes a type(c_ptr) by value and returns an integer(c_int64_t).
   subroutine PLogSetClock(now, context, ierr)
      type(c_funptr), intent(in) :: now
      type(c_ptr), intent(in) :: context
      class(*), intent(inout), optional :: ierr
      call give(c_set_clock(now, context), ierr)
   end subroutine

   function PLogErrorString(error) result(text)
      class(*), intent(in) :: error
      character(len=:), allocatable :: text
      text = from_c(c_error_string(to_int(error)))
   end function

   function PLogVersion() result(text)
      character(len=:), allocatable :: text
      text = from_c(c_version())
   end function

   subroutine PLogSetInfo(key, value, ierr)
      character(len=*), intent(in) :: key, value
      class(*), intent(inout), optional :: ierr
      call give(c_set_info(to_c(key), to_c(value)), ierr)
   end subroutine

   subroutine PLogAddElements(count, ierr)
      class(*), intent(in) :: count
      class(*), intent(inout), optional :: ierr
      call give(c_add_elements(to_count(count)), ierr)
   end subroutine

   subroutine PLogIsActive(active, ierr)
      class(*), intent(inout) :: active
      class(*), intent(inout), optional :: ierr
      logical(c_bool) :: found
      call give(c_is_active(found), ierr)
      call put_flag(found, active)
   end subroutine

   subroutine PLogGetTime(seconds, ierr)
      class(*), intent(inout) :: seconds
      class(*), intent(inout), optional :: ierr
      real(c_double) :: found
      call give(c_get_time(found), ierr)
      call put_real(found, seconds)
   end subroutine

   subroutine PLogPause(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_pause(), ierr)
   end subroutine

   subroutine PLogResume(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_resume(), ierr)
   end subroutine

   subroutine PLogReset(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_reset(), ierr)
   end subroutine

   subroutine PLogStageRegister(name, stage, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout) :: stage
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_stage_register(to_c(name), found), ierr)
      call give(found, stage)
   end subroutine

   subroutine PLogStagePush(stage, ierr)
      class(*), intent(in) :: stage
      class(*), intent(inout), optional :: ierr
      call give(c_stage_push(to_int(stage)), ierr)
   end subroutine

   subroutine PLogStagePop(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_stage_pop(), ierr)
   end subroutine

   subroutine PLogStageGetCurrent(stage, ierr)
      class(*), intent(inout) :: stage
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_stage_get_current(found), ierr)
      call give(found, stage)
   end subroutine

   subroutine PLogStageGetId(name, stage, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout) :: stage
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_stage_get_id(to_c(name), found), ierr)
      call give(found, stage)
   end subroutine

   subroutine PLogStageGetName(stage, name, ierr)
      class(*), intent(in) :: stage
      character(len=*), intent(out) :: name
      class(*), intent(inout), optional :: ierr
      type(c_ptr) :: text
      call give(c_stage_get_name(to_int(stage), text), ierr)
      name = from_c(text)
   end subroutine

   subroutine PLogStageSetActive(stage, active, ierr)
      class(*), intent(in) :: stage, active
      class(*), intent(inout), optional :: ierr
      call give(c_stage_set_active(to_int(stage), to_bool(active)), ierr)
   end subroutine

   subroutine PLogStageGetActive(stage, active, ierr)
      class(*), intent(in) :: stage
      class(*), intent(inout) :: active
      class(*), intent(inout), optional :: ierr
      logical(c_bool) :: found
      call give(c_stage_get_active(to_int(stage), found), ierr)
      call put_flag(found, active)
   end subroutine

   subroutine PLogStageSetVisible(stage, visible, ierr)
      class(*), intent(in) :: stage, visible
      class(*), intent(inout), optional :: ierr
      call give(c_stage_set_visible(to_int(stage), to_bool(visible)), ierr)
   end subroutine

   subroutine PLogStageGetVisible(stage, visible, ierr)
      class(*), intent(in) :: stage
      class(*), intent(inout) :: visible
      class(*), intent(inout), optional :: ierr
      logical(c_bool) :: found
      call give(c_stage_get_visible(to_int(stage), found), ierr)
      call put_flag(found, visible)
   end subroutine

   subroutine PLogStageGetMetric(stage, metric, value, ierr)
      class(*), intent(in) :: stage, metric
      class(*), intent(inout) :: value
      class(*), intent(inout), optional :: ierr
      real(c_double) :: found
      call give(c_stage_get_metric(to_int(stage), to_int(metric), found), ierr)
      call put_real(found, value)
   end subroutine

   subroutine PLogEventRegister(name, event_class, event, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(in) :: event_class
      class(*), intent(inout) :: event
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_event_register(to_c(name), to_int(event_class), found), ierr)
      call give(found, event)
   end subroutine

   subroutine PLogEventBegin(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_begin(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventEnd(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_end(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventEndWith(event, calls, quantity, ierr)
      class(*), intent(in) :: event, calls, quantity
      class(*), intent(inout), optional :: ierr
      call give(c_event_end_with(to_int(event), to_count(calls), to_double(quantity)), ierr)
   end subroutine

   subroutine PLogEventGetId(name, event, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout) :: event
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_event_get_id(to_c(name), found), ierr)
      call give(found, event)
   end subroutine

   subroutine PLogEventGetName(event, name, ierr)
      class(*), intent(in) :: event
      character(len=*), intent(out) :: name
      class(*), intent(inout), optional :: ierr
      type(c_ptr) :: text
      call give(c_event_get_name(to_int(event), text), ierr)
      name = from_c(text)
   end subroutine

   subroutine PLogEventActivate(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_activate(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventDeactivate(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_deactivate(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventSetKind(event, kind, ierr)
      class(*), intent(in) :: event, kind
      class(*), intent(inout), optional :: ierr
      call give(c_event_set_kind(to_int(event), to_int(kind)), ierr)
   end subroutine

   subroutine PLogEventIsOpen(event, open, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout) :: open
      class(*), intent(inout), optional :: ierr
      logical(c_bool) :: found
      call give(c_event_is_open(to_int(event), found), ierr)
      call put_flag(found, open)
   end subroutine

   subroutine PLogEventGetMetric(stage, event, metric, value, ierr)
      class(*), intent(in) :: stage, event, metric
      class(*), intent(inout) :: value
      class(*), intent(inout), optional :: ierr
      real(c_double) :: found
      call give(c_event_get_metric(to_int(stage), to_int(event), to_int(metric), found), ierr)
      call put_real(found, value)
   end subroutine

   subroutine PLogEventMark(event, text, ierr)
      class(*), intent(in) :: event
      character(len=*), intent(in), optional :: text
      class(*), intent(inout), optional :: ierr
      if (present(text)) then
         call give(c_event_mark(to_int(event), to_c(text)), ierr)
      else
         call give(c_event_mark(to_int(event), to_c("")), ierr)
      end if
   end subroutine

   subroutine PLogRegionBegin(name, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout), optional :: ierr
      call give(c_region_begin(to_c(name)), ierr)
   end subroutine

   subroutine PLogRegionEnd(name, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout), optional :: ierr
      call give(c_region_end(to_c(name)), ierr)
   end subroutine

   subroutine PLogFlops(flops, ierr)
      class(*), intent(in) :: flops
      class(*), intent(inout), optional :: ierr
      call give(c_flops(to_double(flops)), ierr)
   end subroutine

   subroutine PLogQuantity(quantity, ierr)
      class(*), intent(in) :: quantity
      class(*), intent(inout), optional :: ierr
      call give(c_quantity(to_double(quantity)), ierr)
   end subroutine

   subroutine PLogAddSend(bytes, ierr)
      class(*), intent(in) :: bytes
      class(*), intent(inout), optional :: ierr
      call give(c_add_send(to_double(bytes)), ierr)
   end subroutine

   subroutine PLogAddReceive(bytes, ierr)
      class(*), intent(in) :: bytes
      class(*), intent(inout), optional :: ierr
      call give(c_add_receive(to_double(bytes)), ierr)
   end subroutine

   subroutine PLogAddReduction(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_add_reduction(), ierr)
   end subroutine

   subroutine PLogClassRegister(name, event_class, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout) :: event_class
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_class_register(to_c(name), found), ierr)
      call give(found, event_class)
   end subroutine

   subroutine PLogClassGetId(name, event_class, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(inout) :: event_class
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_class_get_id(to_c(name), found), ierr)
      call give(found, event_class)
   end subroutine

   subroutine PLogClassActivate(event_class, ierr)
      class(*), intent(in) :: event_class
      class(*), intent(inout), optional :: ierr
      call give(c_class_activate(to_int(event_class)), ierr)
   end subroutine

   subroutine PLogClassDeactivate(event_class, ierr)
      class(*), intent(in) :: event_class
      class(*), intent(inout), optional :: ierr
      call give(c_class_deactivate(to_int(event_class)), ierr)
   end subroutine

   subroutine PLogObjectCreate(object_class, bytes, ierr)
      class(*), intent(in) :: object_class, bytes
      class(*), intent(inout), optional :: ierr
      call give(c_object_create(to_int(object_class), to_double(bytes)), ierr)
   end subroutine

   subroutine PLogObjectDestroy(object_class, bytes, ierr)
      class(*), intent(in) :: object_class, bytes
      class(*), intent(inout), optional :: ierr
      call give(c_object_destroy(to_int(object_class), to_double(bytes)), ierr)
   end subroutine

   subroutine PLogStepBegin(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_step_begin(), ierr)
   end subroutine

   subroutine PLogStepEnd(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_step_end(), ierr)
   end subroutine

   subroutine PLogStepSetNumber(number, ierr)
      class(*), intent(in) :: number
      class(*), intent(inout), optional :: ierr
      call give(c_step_set_number(to_count(number)), ierr)
   end subroutine

   subroutine gpu_time_begin(stream, ierr)
      type(c_ptr), intent(in) :: stream
      class(*), intent(inout), optional :: ierr
      call give(c_gpu_time_begin(stream), ierr)
   end subroutine

   subroutine gpu_time_begin_integer(stream, ierr)
      integer(c_intptr_t), intent(in) :: stream
      class(*), intent(inout), optional :: ierr
      call gpu_time_begin(transfer(stream, c_null_ptr), ierr)
   end subroutine

   subroutine gpu_time_end(stream, ierr)
      type(c_ptr), intent(in) :: stream
      class(*), intent(inout), optional :: ierr
      call give(c_gpu_time_end(stream), ierr)
   end subroutine

   subroutine gpu_time_end_integer(stream, ierr)
      integer(c_intptr_t), intent(in) :: stream
      class(*), intent(inout), optional :: ierr
      call gpu_time_end(transfer(stream, c_null_ptr), ierr)
   end subroutine

   subroutine PLogGpuFlops(flops, ierr)
      class(*), intent(in) :: flops
      class(*), intent(inout), optional :: ierr
      call give(c_gpu_flops(to_double(flops)), ierr)
   end subroutine

   subroutine PLogCpuToGpu(bytes, ierr)
      class(*), intent(in) :: bytes
      class(*), intent(inout), optional :: ierr
      call give(c_cpu_to_gpu(to_double(bytes)), ierr)
   end subroutine

   subroutine PLogGpuToCpu(bytes, ierr)
      class(*), intent(in) :: bytes
      class(*), intent(inout), optional :: ierr
      call give(c_gpu_to_cpu(to_double(bytes)), ierr)
   end subroutine

   subroutine PLogAttach(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_attach(), ierr)
   end subroutine

   subroutine PLogGetOption(name, value, ierr)
      character(len=*), intent(in) :: name
      character(len=*), intent(out) :: value
      class(*), intent(inout), optional :: ierr
      type(c_ptr) :: text
      call give(c_get_option(to_c(name), text), ierr)
      value = from_c(text)
   end subroutine

   subroutine PLogStageGetCount(count, ierr)
      class(*), intent(inout) :: count
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_stage_get_count(found), ierr)
      call give(found, count)
   end subroutine

   subroutine PLogStageSetEventActive(stage, event, active, ierr)
      class(*), intent(in) :: stage, event, active
      class(*), intent(inout), optional :: ierr
      call give(c_stage_set_event_active(to_int(stage), to_int(event), to_bool(active)), ierr)
   end subroutine

   subroutine PLogEventGetCount(count, ierr)
      class(*), intent(inout) :: count
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_event_get_count(found), ierr)
      call give(found, count)
   end subroutine

   subroutine PLogEventGetClass(event, event_class, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout) :: event_class
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_event_get_class(to_int(event), found), ierr)
      call give(found, event_class)
   end subroutine

   subroutine PLogEventGetKind(event, kind, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout) :: kind
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_event_get_kind(to_int(event), found), ierr)
      call give(found, kind)
   end subroutine

   subroutine PLogEventDeactivatePush(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_deactivate_push(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventDeactivatePop(event, ierr)
      class(*), intent(in) :: event
      class(*), intent(inout), optional :: ierr
      call give(c_event_deactivate_pop(to_int(event)), ierr)
   end subroutine

   subroutine PLogEventsPause(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_events_pause(), ierr)
   end subroutine

   subroutine PLogEventsResume(ierr)
      class(*), intent(inout), optional :: ierr
      call give(c_events_resume(), ierr)
   end subroutine

   subroutine PLogEventSetDof(event, field, dof, ierr)
      class(*), intent(in) :: event, field, dof
      class(*), intent(inout), optional :: ierr
      call give(c_event_set_dof(to_int(event), to_int(field), to_double(dof)), ierr)
   end subroutine

   subroutine PLogEventSetError(event, field, error, ierr)
      class(*), intent(in) :: event, field, error
      class(*), intent(inout), optional :: ierr
      call give(c_event_set_error(to_int(event), to_int(field), to_double(error)), ierr)
   end subroutine

   subroutine PLogClassGetCount(count, ierr)
      class(*), intent(inout) :: count
      class(*), intent(inout), optional :: ierr
      integer(c_int) :: found
      call give(c_class_get_count(found), ierr)
      call give(found, count)
   end subroutine

   subroutine PLogClassGetName(event_class, name, ierr)
      class(*), intent(in) :: event_class
      character(len=*), intent(out) :: name
      class(*), intent(inout), optional :: ierr
      type(c_ptr) :: text
      call give(c_class_get_name(to_int(event_class), text), ierr)
      name = from_c(text)
   end subroutine

   subroutine PLogClassGetObjects(stage, object_class, created, destroyed, ierr)
      class(*), intent(in) :: stage, object_class
      class(*), intent(inout) :: created, destroyed
      class(*), intent(inout), optional :: ierr
      integer(c_int64_t) :: found
      integer(c_int64_t) :: found_too
      call give(c_class_get_objects(to_int(stage), to_int(object_class), found, found_too), ierr)
      call put_count(found, created)
      call put_count(found_too, destroyed)
   end subroutine

   subroutine PLogStepValue(name, value, ierr)
      character(len=*), intent(in) :: name
      class(*), intent(in) :: value
      class(*), intent(inout), optional :: ierr
      call give(c_step_value(to_c(name), to_double(value)), ierr)
   end subroutine

   subroutine PLogGpuTimeAdd(seconds, ierr)
      class(*), intent(in) :: seconds
      class(*), intent(inout), optional :: ierr
      call give(c_gpu_time_add(to_double(seconds)), ierr)
   end subroutine

   subroutine PLogEventReduce(stage, event, metric, statistic, ierr)
      class(*), intent(in) :: stage, event, metric
      type(PLogStatistic), intent(out) :: statistic
      class(*), intent(inout), optional :: ierr
      call give(c_event_reduce(to_int(stage), to_int(event), to_int(metric), statistic), ierr)
   end subroutine

   subroutine PLogSpanBegin(event, span, ierr)
      class(*), intent(in) :: event
      type(PLogSpan), intent(out) :: span
      class(*), intent(inout), optional :: ierr
      call give(c_span_begin(to_int(event), span%handle), ierr)
   end subroutine

   subroutine PLogSpanEnd(span, ierr)
      type(PLogSpan), intent(in) :: span
      class(*), intent(inout), optional :: ierr
      call give(c_span_end(span%handle), ierr)
   end subroutine

   subroutine PLogViewerCreate(spec, viewer, ierr)
      character(len=*), intent(in) :: spec
      type(PLogViewer), intent(out) :: viewer
      class(*), intent(inout), optional :: ierr
      call give(c_viewer_create(to_c(spec), viewer%handle), ierr)
   end subroutine

   !> The stream is a FILE * from C.
   subroutine PLogViewerSetStream(viewer, stream, ierr)
      type(PLogViewer), intent(in) :: viewer
      type(c_ptr), intent(in) :: stream
      class(*), intent(inout), optional :: ierr
      call give(c_viewer_set_stream(viewer%handle, stream), ierr)
   end subroutine

   subroutine PLogView(viewer, ierr)
      type(PLogViewer), intent(in) :: viewer
      class(*), intent(inout), optional :: ierr
      call flush_output()
      call give(c_view(viewer%handle), ierr)
   end subroutine

   subroutine PLogViewerDestroy(viewer, ierr)
      type(PLogViewer), intent(inout) :: viewer
      class(*), intent(inout), optional :: ierr
      call give(c_viewer_destroy(viewer%handle), ierr)
   end subroutine

end module
