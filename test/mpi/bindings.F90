! The same calls through mpif.h, use mpi or mpi_f08, with no call of PLog's.
program bindings
#if defined(USE_F08)
   use mpi_f08
   implicit none
   type(MPI_Request) :: requests(2)
   type(MPI_Comm) :: copy
#elif defined(USE_MODULE)
   use mpi
   implicit none
   integer :: requests(2), copy
#else
   implicit none
   include "mpif.h"
   integer :: requests(2), copy
#endif
   integer :: rank, ranks, left, right, provided, ierr
   integer, volatile :: sent(8), arrived(8)
   integer :: gathered(6)

   if (command_argument_count() > 0) then
      call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierr)
   else
      call MPI_Init(ierr)
   end if
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
   call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr)
   left = modulo(rank - 1, ranks)
   right = modulo(rank + 1, ranks)
   sent = rank + 1
   arrived = 0
   gathered = 10*(rank + 1)

   call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierr)
   call MPI_Irecv(arrived, 8, MPI_INTEGER, left, 0, copy, requests(1), ierr)
   call MPI_Isend(sent, 3, MPI_INTEGER, right, 0, copy, requests(2), ierr)
   call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
   call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, gathered, 2, MPI_INTEGER, copy, ierr)
   call MPI_Barrier(copy, ierr)
   call MPI_Pcontrol(0)
   call MPI_Barrier(copy, ierr)
   call MPI_Pcontrol(1)
   call MPI_Comm_free(copy, ierr)
   if (rank == 0) print "(3(i0, 1x))", sum(arrived), sum(gathered(1:2*ranks)), ierr
   call MPI_Finalize(ierr)
end program
