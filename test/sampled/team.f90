! Plants 0.2 s and 0.8 s of CPU time on two OpenMP threads.
module solver
    use, intrinsic :: iso_c_binding, only: c_double
    implicit none
    interface
        subroutine spin(seconds) bind(c)
            import c_double
            real(c_double), value :: seconds
        end subroutine
    end interface
contains
    subroutine lopsided()
        integer :: item
        !$omp parallel do schedule(static)
        do item = 0, 1
            call spin(0.2d0 + 0.6d0 * item)
        end do
    end subroutine
end module

program team
    use solver
    call lopsided()
end program
