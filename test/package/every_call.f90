! Makes every call of the module that needs no MPI, on a clock of its own, and counts the wrong answers.
module own_clock
   use, intrinsic :: iso_c_binding
   implicit none
contains
   integer(c_int64_t) function read_clock(context) bind(C)
      type(c_ptr), value :: context
      integer(c_int64_t), pointer :: nanoseconds
      call c_f_pointer(context, nanoseconds)
      read_clock = nanoseconds
   end function
end module

program every_call
   use own_clock
   use plog
   implicit none
   integer(c_int64_t), target, volatile :: nanoseconds = 0
   integer :: wrong = 0, ierr, stage, event, family, found
   character(len=20) :: padded = "work", name
   character(len=2) :: short
   double precision :: value
   logical :: flag
   type(PLogViewer) :: viewer
   type(PLogSpan) :: span
   type(PLogStatistic) :: statistic
   integer :: created, destroyed

   call PLogSetClock(c_funloc(read_clock), c_loc(nanoseconds))
   call PLogSetOption("strict", ierr=ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogSetOption("threshold", "0.5 ", ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogIsActive(flag); call expect(.not. flag)
   call PLogInitialize(ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogIsActive(flag); call expect(flag)
   call PLogReset()
   call PLogSetInfo("key", "a value  ")
   call PLogAddElements(1)
   call PLogAddElements(2_c_int64_t**40)

   call PLogClassRegister("Family", family)
   call PLogClassGetId("FAMILY ", found); call expect(found == family)
   call PLogEventRegister(padded, family, event)
   call PLogEventGetId("work", found); call expect(found == event)
   call PLogEventGetId("missing", found, ierr); call expect(ierr == PLOG_ERR_NOT_FOUND)
   call PLogEventGetName(event, name); call expect(name == "work")
   call PLogEventSetKind(event, PLOG_KIND_SOLVER)
   call PLogStageRegister("Stage", stage)
   call PLogStageGetId("stage", found); call expect(found == stage)
   call PLogStageGetName(stage, short); call expect(short == "St")
   call PLogStageSetActive(stage, .false.)
   call PLogStageGetActive(stage, flag); call expect(.not. flag)
   call PLogStageSetActive(stage, .true.)
   call PLogStageSetVisible(stage, .true.)
   call PLogStageGetVisible(stage, flag); call expect(flag)

   call PLogStagePush(stage)
   call PLogStageGetCurrent(found); call expect(found == stage)
   call PLogStepSetNumber(1_c_int64_t)
   call PLogStepSetNumber(7)
   call PLogStepBegin()
   call PLogEventDeactivate(event)
   call PLogEventActivate(event)
   call PLogClassDeactivate(family)
   call PLogClassActivate(family)
   call PLogRegionBegin(padded)
   call PLogEventIsOpen(event, flag); call expect(flag)
   nanoseconds = nanoseconds + 2000000000
   call PLogPause()
   nanoseconds = nanoseconds + 1000000000
   call PLogGpuTimeBegin(c_null_ptr, ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogGpuTimeBegin(7_c_intptr_t)
   call PLogGpuTimeEnd(c_null_ptr)
   call PLogGpuTimeEnd(7_c_intptr_t, ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogResume()
   call PLogCpuToGpu(32d0)
   call PLogGpuToCpu(64d0)
   call PLogEventMark(event)
   call PLogEventMark(event, "text", ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogGpuFlops(3d0)
   call PLogFlops(7d0)
   call PLogQuantity(4d0)
   call PLogAddSend(8d0)
   call PLogAddReceive(16d0)
   call PLogAddReduction()
   call PLogEventEnd(event)
   call PLogEventBegin(event)
   call PLogEventEndWith(event, 2, 5d0)
   call PLogEventBegin(event)
   call PLogEventEndWith(event, 3_c_int64_t, 6d0, ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogRegionBegin("other")
   call PLogRegionEnd("other   ")
   call PLogObjectCreate(family, 64d0)
   call PLogObjectDestroy(family, 64d0)
   call PLogStepEnd()
   call PLogStagePop()

   call PLogAttach()
   call PLogGetOption("threshold", name); call expect(name == "0.5")
   call PLogStageGetCount(found); call expect(found == stage + 1)
   call PLogEventGetCount(found); call expect(found == 2)
   call PLogClassGetCount(found); call expect(found == 1)
   call PLogClassGetName(family, name); call expect(name == "Family")
   call PLogEventGetClass(event, found); call expect(found == family)
   call PLogEventGetKind(event, found); call expect(found == PLOG_KIND_SOLVER)
   call PLogClassGetObjects(stage, family, created, destroyed); call expect(created == 1 .and. destroyed == 1)
   call PLogEventReduce(stage, event, PLOG_METRIC_LAST_STEP, statistic)
   call expect(nint(statistic%max) == 2 .and. statistic%max_rank == 0)
   call PLogStepValue("dt", -0.25)
   call PLogEventDeactivatePush(event)
   call PLogEventDeactivatePop(event)
   call PLogStageSetEventActive(stage, event, .true.)
   call PLogEventsPause()
   call PLogEventsResume(ierr); call expect(ierr == PLOG_SUCCESS)
   call PLogEventSetDof(event, 0, 100)
   call PLogEventSetError(event, 0, 0.5)
   call PLogGpuTimeAdd(1.5d0)
   call PLogSpanBegin(event, span)
   call PLogSpanEnd(span)
   call PLogEventGetMetric(PLOG_STAGE_MAIN, event, PLOG_METRIC_COUNT, found); call expect(found == 1)

   call PLogGetTime(value); call expect(nint(value) == 3)
   call PLogStageGetMetric(stage, PLOG_METRIC_BYTES, value); call expect(nint(value) == 8)
   call PLogEventGetMetric(PLOG_STAGE_ALL, event, PLOG_METRIC_RECEIVED_BYTES, value); call expect(nint(value) == 16)
   call expect(PLogErrorString(PLOG_SUCCESS) == "success" .and. len(PLogErrorString(PLOG_SUCCESS)) == 7)
   call expect(index(PLogVersion(), ".") > 1)

   call PLogViewerCreate("tree", viewer, ierr); call expect(ierr == PLOG_SUCCESS)
   if (wrong > 0) call PLogViewerSetStream(viewer, c_null_ptr)
   print "(i0, a)", wrong, " wrong"
   call PLogView(viewer)
   call PLogViewerDestroy(viewer)
   call PLogFinalize()

contains

   subroutine expect(right)
      logical, intent(in) :: right
      if (.not. right) wrong = wrong + 1
   end subroutine

end program
