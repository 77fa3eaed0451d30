!> PLogInitialize, for the module plog. It has an object file of its own, because the MPI wrappers assume that a program
!> which links that file starts its own run.
module plog_start
   use plog_c
   implicit none
   private
   public :: PLogInitialize

contains

   !> Reads the command line itself. PLog's options stay on it, because Fortran has no way to remove them.
   subroutine PLogInitialize(ierr)
      class(*), intent(inout), optional :: ierr
      type :: word
         character(kind=c_char, len=:), allocatable :: text
      end type
      type(word), allocatable, target :: words(:)
      type(c_ptr), allocatable, target :: pointers(:)
      type(c_ptr) :: argv
      integer(c_int) :: argc
      integer :: at, length

      argc = int(command_argument_count() + 1, c_int)
      allocate (words(0:argc - 1), pointers(0:argc))
      do at = 0, argc - 1
         call get_command_argument(at, length=length)
         allocate (character(kind=c_char, len=length + 1) :: words(at)%text)
         call get_command_argument(at, words(at)%text(:length))
         words(at)%text(length + 1:) = c_null_char
         pointers(at) = c_loc(words(at)%text)
      end do
      pointers(argc) = c_null_ptr
      ! If the main program is in C, the Fortran runtime has no command line, and a null argv is passed.
      argv = merge(c_loc(pointers), c_null_ptr, len(words(0)%text) > 1)
      call give(c_initialize(argc, argv), ierr)
   end subroutine

end module
