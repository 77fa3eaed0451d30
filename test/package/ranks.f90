program ranks
   use mpi_f08
   use plog
   implicit none
   integer :: exchange, ierr

   call MPI_Init()
   call PLogSetComm(MPI_COMM_WORLD, ierr)
   if (ierr /= PLOG_SUCCESS) error stop
   call PLogInitialize()
   call PLogEventRegister("Exchange", PLOG_CLASS_NONE, exchange)
   call PLogEventSync(exchange, MPI_COMM_WORLD%MPI_VAL)
   call PLogEventBegin(exchange)
   call MPI_Barrier(MPI_COMM_WORLD)
   call PLogEventEnd(exchange)
   call PLogFinalize()
   call MPI_Finalize()
end program
