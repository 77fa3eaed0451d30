! Fortran and the MPI wrappers: ranks smooth a ring of values. Linked with plogperf-mpi, the report shows each MPI call
! under the event around it, with its messages. Run it as: mpiexec -n 2 ring -log_view
program ring
   use mpi_f08
   use plog
   implicit none
   integer, parameter :: points = 100000, steps = 50
   double precision :: values(0:points + 1), total
   integer :: rank, ranks, step, smoothing

   call MPI_Init()
   call PLogInitialize()
   call MPI_Comm_rank(MPI_COMM_WORLD, rank)
   call MPI_Comm_size(MPI_COMM_WORLD, ranks)
   call PLogEventRegister("Smoothing", PLOG_CLASS_NONE, smoothing)
   call PLogAddElements(points)
   values = rank + 1

   call PLogStagePush(PLOG_STAGE_TIME_LOOP)
   do step = 1, steps
      call PLogStepBegin()
      call exchange_ends()
      call PLogEventBegin(smoothing)
      values(1:points) = (values(0:points - 1) + 2*values(1:points) + values(2:points + 1))/4
      call PLogFlops(4d0*points)
      call PLogEventEnd(smoothing)
      call PLogStepEnd()
   end do
   call PLogStagePop()

   total = sum(values(1:points))
   call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
   if (rank == 0) print "(a, f0.6)", "the mean is still ", total/points/ranks
   call PLogFinalize()
   call MPI_Finalize()

contains

   subroutine exchange_ends()
      integer :: left, right
      left = modulo(rank - 1, ranks)
      right = modulo(rank + 1, ranks)
      call PLogRegionBegin("Exchange")
      call MPI_Sendrecv(values(points), 1, MPI_DOUBLE_PRECISION, right, 0, &
                        values(0), 1, MPI_DOUBLE_PRECISION, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
      call MPI_Sendrecv(values(1), 1, MPI_DOUBLE_PRECISION, left, 1, &
                        values(points + 1), 1, MPI_DOUBLE_PRECISION, right, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
      call PLogRegionEnd("Exchange")
   end subroutine

end program
